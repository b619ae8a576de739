//! Directed acyclic graphs of terms.

use crate::Ragged;

/// Nodes `0..len` with their direct parents and children.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub(crate) parents: Ragged<u32>,
    pub(crate) children: Ragged<u32>,
    /// Every node, after all of its parents.
    pub(crate) top_down: Vec<u32>,
}

impl Graph {
    /// Fails with a cycle, from child to parent, whose last node is its first.
    pub(crate) fn new(parents: Ragged<u32>) -> Result<Self, Vec<u32>> {
        let children = parents.transpose(parents.len());
        let mut waiting: Vec<usize> = parents.iter().map(<[u32]>::len).collect();
        let mut top_down: Vec<u32> = (0..parents.len() as u32).filter(|&node| waiting[node as usize] == 0).collect();
        let mut next = 0;
        while let Some(&node) = top_down.get(next) {
            next += 1;
            for &child in &children[node as usize] {
                waiting[child as usize] -= 1;
                if waiting[child as usize] == 0 {
                    top_down.push(child);
                }
            }
        }
        if top_down.len() < parents.len() {
            return Err(find_cycle(&parents, &waiting));
        }
        Ok(Self { parents, children, top_down })
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// The length of the longest path from a root to each node.
    pub(crate) fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.len()];
        for &node in &self.top_down {
            let below_parents = self.parents[node as usize].iter().map(|&parent| depths[parent as usize] + 1);
            depths[node as usize] = below_parents.max().unwrap_or(0);
        }
        depths
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.parents.heap_bytes() + self.children.heap_bytes() + size_of_val(&*self.top_down)
    }
}

/// A node that still waits has a parent that still waits, so a walk along such parents must close.
fn find_cycle(parents: &Ragged<u32>, waiting: &[usize]) -> Vec<u32> {
    let waits = |node: &u32| waiting[*node as usize] > 0;
    let mut step_of = vec![None; parents.len()];
    let mut path = Vec::new();
    let mut next = (0..parents.len() as u32).find(waits);
    while let Some(node) = next {
        path.push(node);
        if let Some(first_visit) = step_of[node as usize].replace(path.len() - 1) {
            return path.split_off(first_visit);
        }
        next = parents[node as usize].iter().copied().find(waits);
    }
    path
}

/// Finds all the nodes that can be reached from a few, with no clean-up between searches.
pub(crate) struct Closure<'a> {
    edges: &'a Ragged<u32>,
    /// Each node's first edges, filled up with edges to itself, and whether it has more. Following the same number
    /// from nearly every node avoids a branch that cannot be predicted.
    usual: Vec<([u32; USUAL_EDGES], bool)>,
    last_search: Vec<u32>,
    search: u32,
    found: Vec<u32>,
}

const USUAL_EDGES: usize = 3;

impl<'a> Closure<'a> {
    pub(crate) fn new(edges: &'a Ragged<u32>) -> Self {
        let usual = |(ends, node): (&[u32], u32)| {
            (std::array::from_fn(|edge| ends.get(edge).copied().unwrap_or(node)), ends.len() > USUAL_EDGES)
        };
        let (usual, nodes) = (edges.iter().zip(0..).map(usual).collect(), edges.len());
        Self { edges, usual, last_search: vec![0; nodes], search: 0, found: vec![0; nodes + 1] }
    }

    /// The `starts` and every node that edges lead to from them, each once.
    pub(crate) fn of(&mut self, starts: impl IntoIterator<Item = u32>) -> &[u32] {
        self.search += 1;
        let (search, last_search, found) = (self.search, &mut self.last_search[..], &mut self.found[..]);
        // Writing every node and keeping only the new ones avoids another such branch.
        let mut visit = |found: &mut [u32], count: &mut usize, node: u32| {
            found[*count] = node;
            *count += usize::from(std::mem::replace(&mut last_search[node as usize], search) != search);
        };
        let (mut count, mut next) = (0, 0);
        starts.into_iter().for_each(|node| visit(found, &mut count, node));
        while next < count && !self.edges.values().is_empty() {
            let node = found[next] as usize;
            let (usual, has_more) = self.usual[node];
            usual.into_iter().for_each(|end| visit(found, &mut count, end));
            if has_more {
                self.edges[node][USUAL_EDGES..].iter().for_each(|&end| visit(found, &mut count, end));
            }
            next += 1;
        }
        &self.found[..count]
    }
}
