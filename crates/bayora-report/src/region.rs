//! The parts of the graph around groups of selected terms.

use std::collections::{BTreeMap, HashMap};

use bayora_core::{Catalog, Method, Relation, Table};

use crate::term::Term;

/// Selected terms that edges or a common parent connect, with some parents for context.
pub(crate) struct Region {
    pub(crate) nodes: Vec<Node>,
    /// The parent's place among the nodes, the child's, and their relation.
    pub(crate) edges: Vec<(usize, usize, Relation)>,
    pub(crate) title: String,
}

pub(crate) struct Node {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) figures: [String; 2],
    pub(crate) is_selected: bool,
}

const MOST_NODES: usize = 60;
const MOST_REGIONS: usize = 8;

/// The regions of each namespace's best terms. Lone terms come last.
pub(crate) fn regions(table: &Table, terms: &[Term]) -> Vec<Region> {
    let catalog = table.study().universe().catalog();
    if catalog.is_flat() {
        return Vec::new();
    }
    let mut groups: Vec<(usize, Vec<&Term>)> = Vec::new();
    for namespace in terms.chunk_by(|a, b| a.namespace == b.namespace) {
        let selected: Vec<&Term> =
            namespace.iter().filter(|term| is_selected(term, table)).take(2 * MOST_NODES).collect();
        let mut connected = connect(catalog, &selected);
        connected.sort_by_key(|group| group.len() == 1);
        groups.extend(connected.into_iter().enumerate());
    }
    groups.sort_by_key(|(rank, group)| (group.len() == 1, *rank));
    groups.truncate(MOST_REGIONS);
    groups.sort_by_key(|(_, group)| group[0].row);
    let by_number: HashMap<usize, &Term> = terms.iter().map(|term| (term.number, term)).collect();
    groups.iter().map(|(_, group)| Region::around(group, table, &by_number)).collect()
}

fn is_selected(term: &Term, table: &Table) -> bool {
    let options = &table.summary().options;
    match options.method {
        Method::BValue => !table.cell(term.row, "go_set").number().is_nan(),
        Method::Select => term.evidence >= options.select.cutoff,
        _ => term.is_significant,
    }
}

/// Groups terms of which one is another's parent or sibling. Each group is in the order in which it grew from its
/// best term, always by the best neighbour, so that any first part of it is connected too.
fn connect<'a>(catalog: &Catalog, selected: &[&'a Term]) -> Vec<Vec<&'a Term>> {
    let parents =
        |term: &Term| catalog.parents(term.number).map(|(parent, _)| parent).chain([term.number]).collect::<Vec<_>>();
    let (mut left, mut groups): (Vec<_>, Vec<Vec<&Term>>) =
        (selected.iter().map(|&term| (term, parents(term))).collect(), Vec::new());
    while !left.is_empty() {
        let (first, mut reach) = left.remove(0);
        let mut group = vec![first];
        while let Some(next) = left.iter().position(|(_, around)| around.iter().any(|term| reach.contains(term))) {
            let (term, around) = left.remove(next);
            group.push(term);
            reach.extend(around);
        }
        groups.push(group);
    }
    groups
}

impl Region {
    fn around(group: &[&Term], table: &Table, by_number: &HashMap<usize, &Term>) -> Self {
        let catalog = table.study().universe().catalog();
        let with_context = |members: &[&Term]| {
            let mut children_of = BTreeMap::<usize, usize>::new();
            members
                .iter()
                .flat_map(|term| catalog.parents(term.number))
                .for_each(|(parent, _)| *children_of.entry(parent).or_default() += 1);
            // A small region shows every parent, and a large one only those that tie it together.
            let is_context = |&(parent, children): &(usize, usize)| {
                (children > 1 || members.len() <= 6) && members.iter().all(|term| term.number != parent)
            };
            members
                .iter()
                .map(|term| term.number)
                .chain(children_of.into_iter().filter(is_context).map(|(parent, _)| parent))
                .collect::<Vec<_>>()
        };
        let fitting = (1..=group.len())
            .rev()
            .map(|members| (members, with_context(&group[..members])))
            .find(|(_, all)| all.len() <= MOST_NODES);
        let (members, numbers) = fitting.unwrap_or((1, vec![group[0].number]));

        let node = |&number: &usize| Node {
            id: catalog.term_id(number).to_owned(),
            name: catalog.term_name(number).to_owned(),
            figures: by_number.get(&number).map(|term| term.figures(table)).unwrap_or_default(),
            is_selected: by_number.get(&number).is_some_and(|term| is_selected(term, table)),
        };
        let edges = numbers.iter().enumerate().flat_map(|(child, &number)| {
            let numbers = &numbers;
            catalog.parents(number).filter_map(move |(parent, relation)| {
                Some((numbers.iter().position(|&other| other == parent)?, child, relation))
            })
        });
        let rest = if members < group.len() { format!(" (the best {members} of its terms)") } else { String::new() };
        Self {
            nodes: numbers.iter().map(node).collect(),
            edges: edges.collect(),
            title: format!("Around {}{rest}", group[0].name),
        }
    }
}
