//! Sugiyama's layered layout of a small acyclic graph, from left to right.

/// Where everything goes. A long edge passes through a waypoint in each layer that it crosses.
pub(crate) struct Layout {
    /// For each node and then each waypoint: its layer, and the height of its middle.
    pub(crate) places: Vec<(usize, f64)>,
    /// For each edge, the places that it joins, from the parent to the child.
    pub(crate) routes: Vec<Vec<usize>>,
    pub(crate) layers: usize,
    pub(crate) height: f64,
}

const NODE_GAP: f64 = 10.0;
const WAYPOINT_GAP: f64 = 6.0;

/// `edges` lead from parent to child.
pub(crate) fn lay_out(heights: &[f64], edges: &[(usize, usize)]) -> Layout {
    let mut layer_of = assign_layers(heights.len(), edges);
    let mut routes = Vec::new();
    for &(parent, child) in edges {
        let first_waypoint = layer_of.len();
        layer_of.extend(layer_of[parent] + 1..layer_of[child]);
        routes.push([parent].into_iter().chain(first_waypoint..layer_of.len()).chain([child]).collect::<Vec<_>>());
    }
    // For each place, its neighbours on the left and on the right.
    let mut neighbours = vec![[Vec::new(), Vec::new()]; layer_of.len()];
    for step in routes.iter().flat_map(|route| route.windows(2)) {
        neighbours[step[1]][0].push(step[0]);
        neighbours[step[0]][1].push(step[1]);
    }
    let mut layers = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
    layer_of.iter().enumerate().for_each(|(place, &layer)| layers[layer].push(place));
    let layers = untangle(layers, &neighbours);

    let room = |place: usize| heights.get(place).map_or(WAYPOINT_GAP, |height| height + NODE_GAP);
    let height = layers.iter().map(|layer| layer.iter().map(|&place| room(place)).sum()).fold(0.0, f64::max);
    let mut middles = vec![height / 2.0; layer_of.len()];
    for _ in 0..30 {
        for layer in &layers {
            let wishes: Vec<f64> = layer
                .iter()
                .map(|&place| {
                    mean(neighbours[place].iter().flatten().map(|&other| middles[other])).unwrap_or(middles[place])
                })
                .collect();
            let rooms: Vec<f64> = layer.iter().map(|&place| room(place)).collect();
            layer.iter().zip(pack(&wishes, &rooms, height)).for_each(|(&place, middle)| middles[place] = middle);
        }
    }
    Layout { places: layer_of.into_iter().zip(middles).collect(), routes, layers: layers.len(), height }
}

/// Each node goes just past its parents. Then one with more children than parents moves up to its children, which
/// shortens the edges.
fn assign_layers(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut layers = vec![0; nodes];
    for _ in 0..nodes {
        edges.iter().for_each(|&(parent, child)| layers[child] = layers[child].max(layers[parent] + 1));
    }
    for node in (0..nodes).cycle().take(4 * nodes) {
        let children = edges.iter().filter(|edge| edge.0 == node).map(|edge| layers[edge.1]);
        if children.clone().count() > edges.iter().filter(|edge| edge.1 == node).count() {
            layers[node] = children.min().map_or(layers[node], |nearest| nearest - 1);
        }
    }
    layers
}

/// Sorts each layer by its neighbours' mean position, back and forth, and keeps the order with the fewest crossings.
fn untangle(mut layers: Vec<Vec<usize>>, neighbours: &[[Vec<usize>; 2]]) -> Vec<Vec<usize>> {
    let mut position = vec![0.0; neighbours.len()];
    let mut best = (usize::MAX, layers.clone());
    for pass in 0..24 {
        for step in 0..layers.len() {
            let index = if pass % 2 == 0 { step } else { layers.len() - 1 - step };
            let layer = &mut layers[index];
            let key = |&place: &usize| {
                mean(neighbours[place][pass % 2].iter().map(|&other| position[other])).unwrap_or(position[place])
            };
            layer.sort_by(|a, b| key(a).total_cmp(&key(b)));
            layer
                .iter()
                .enumerate()
                .for_each(|(rank, &place)| position[place] = (rank as f64 + 0.5) / layer.len() as f64);
        }
        let crossings_after = |layer: &Vec<usize>| {
            let steps: Vec<(f64, f64)> = layer
                .iter()
                .flat_map(|&from| neighbours[from][1].iter().map(move |&to| (from, to)))
                .map(|(from, to)| (position[from], position[to]))
                .collect();
            steps.iter().map(|a| steps.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count()).sum::<usize>()
        };
        let crossings = layers.iter().map(crossings_after).sum();
        if crossings < best.0 {
            best = (crossings, layers.clone());
        }
    }
    best.1
}

/// The middles nearest to `wishes` that keep their order, leave each its room, and stay within `height`.
/// With the rooms taken out this is isotonic regression, which pooling adjacent violators solves.
fn pack(wishes: &[f64], rooms: &[f64], height: f64) -> Vec<f64> {
    let offsets: Vec<f64> =
        rooms.iter().scan(0.0, |above, room| Some(std::mem::replace(above, *above + room) + room / 2.0)).collect();
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (wish, offset) in wishes.iter().zip(&offsets) {
        let (mut sum, mut count) = (wish - offset, 1);
        while let Some((earlier_sum, earlier_count)) =
            pools.pop_if(|(other, others)| *other / *others as f64 > sum / count as f64)
        {
            (sum, count) = (sum + earlier_sum, count + earlier_count);
        }
        pools.push((sum, count));
    }
    let slack = (height - rooms.iter().sum::<f64>()).max(0.0);
    let shifts =
        pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n((sum / count as f64).clamp(0.0, slack), count));
    shifts.zip(offsets).map(|(shift, offset)| shift + offset).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_never_overlap_and_edges_point_right() {
        let heights: Vec<f64> = (0..60).map(|node| f64::from(40 + node % 4 * 12)).collect();
        let edges: Vec<_> = (1..60).flat_map(|child| [(child / 3, child), (child * 7 % 11 % child, child)]).collect();
        let layout = lay_out(&heights, &edges);
        for (a, b) in (0..60).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let ((layer_a, y_a), (layer_b, y_b)) = (layout.places[a], layout.places[b]);
            assert!(layer_a != layer_b || (y_a - y_b).abs() >= (heights[a] + heights[b]) / 2.0);
            assert!(y_a - heights[a] / 2.0 >= 0.0 && y_a + heights[a] / 2.0 <= layout.height);
        }
        assert!(
            layout
                .routes
                .iter()
                .flat_map(|route| route.windows(2))
                .all(|step| layout.places[step[0]].0 + 1 == layout.places[step[1]].0)
        );
    }
}
