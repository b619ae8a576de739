//! The graph and the data, laid out for the sampler.

use std::collections::BTreeMap;
use std::ops::Range;

use super::BValueOptions;
use super::curve::Curve;
use crate::cpu::natively;
use crate::error::within_limit;
use crate::findings::Findings;
use crate::gene_sets::{SetAlgebra, overlap, size};
use crate::graph::Graph;
use crate::stats::LogFactorials;
use crate::{Contingency, Control, Ragged, Result, limits};

/// For each row, the table of its own genes, those in none of its children, against the genes outside it.
pub(super) fn own_tables(findings: &Findings) -> Vec<Contingency> {
    let branch = findings.branch();
    let (graph, sets, study) = (branch.graph(), branch.gene_sets(), findings.study.bits_in(branch));
    let mut algebra = SetAlgebra::new(sets);
    let own_table = |(children, row): (&[u32], u32)| {
        let inherited = algebra.union(children.iter().map(|&child| &sets[child]));
        let (hits, genes) = natively(
            #[inline(always)]
            || (overlap(inherited, &study), size(inherited)),
        );
        let whole = findings.tests.table(findings.tests.of(row));
        Contingency { a: whole.a - u64::from(hits), c: whole.c - u64::from(genes - hits), ..whole }
    };
    graph.children.iter().zip(0..).map(own_table).collect()
}

/// Node 0 is the root, where phi is 0. If the graph has several roots, it is a new node above them.
/// The others come by depth, and then in runs of like shape, so that branches in the loops are predicted.
pub(super) struct Model {
    pub(super) options: BValueOptions,
    pub(super) parents: Ragged<u32>,
    pub(super) children: Ragged<u32>,
    /// The nodes of each depth from 1 on. Depth is the longest path, so the subtrees of a level are disjoint.
    pub(super) levels: Vec<Range<usize>>,
    /// The nodes that get the escape move.
    pub(super) hubs: Vec<u32>,
    pub(super) node_of_row: Vec<u32>,
    /// Each node's own table, unless its margins leave it no freedom and so it says nothing.
    pub(super) tables: Vec<Option<Contingency>>,
    /// Each node's place in `curves`, or a number past their end.
    curve_of: Vec<u32>,
    curves: Vec<Curve>,
}

/// Up to this many nodes, the escape move is cheap enough for all of them.
const TINY: usize = 200;

impl Model {
    pub(super) fn new(
        graph: &Graph,
        own_tables: &[Contingency],
        log_factorials: &LogFactorials,
        options: &BValueOptions,
        control: &Control,
    ) -> Result<Self> {
        let depths = graph.depths();
        within_limit(depths.iter().copied().max().unwrap_or(0) as usize, limits::B_VALUE_DEPTH, "levels for b-value")?;
        let table_of = |row: u32| Some(own_tables[row as usize]).filter(|table| table.support().0 < table.support().1);
        let mut rows: Vec<u32> = (0..graph.len() as u32).collect();
        rows.sort_by_cached_key(|&row| {
            (depths[row as usize], graph.parents[row as usize].len(), table_of(row).is_some())
        });
        let has_one_root = rows.get(1).is_none_or(|&row| depths[row as usize] > 0);
        let mut node_of_row = vec![0; graph.len()];
        rows.iter().zip(u32::from(!has_one_root)..).for_each(|(&row, node)| node_of_row[row as usize] = node);
        let rows = &rows[usize::from(has_one_root)..];

        let mut parents = Ragged::default();
        parents.push([]);
        for &row in rows {
            match &graph.parents[row as usize] {
                [] => parents.push([0]),
                above => parents.push(above.iter().map(|&parent| node_of_row[parent as usize])),
            }
        }
        let children = parents.transpose(parents.len());
        let runs = rows.chunk_by(|&a, &b| depths[a as usize] == depths[b as usize]);
        let levels = runs.scan(1, |start, run| Some(std::mem::replace(start, *start + run.len())..*start)).collect();
        let is_hub = |node: &u32| parents.len() <= TINY || children[*node as usize].len() >= 3;
        let hubs = (1..parents.len() as u32).filter(is_hub).collect();

        let tables: Vec<_> = [None].into_iter().chain(rows.iter().map(|&row| table_of(row))).collect();
        let (mut place_of, mut distinct) = (BTreeMap::new(), Vec::new());
        let mut place = |table: Contingency| {
            *place_of.entry([table.a, table.b, table.c, table.d]).or_insert_with(|| {
                distinct.push(table);
                distinct.len() as u32 - 1
            })
        };
        let curve_of = tables.iter().map(|table| table.map_or(u32::MAX, &mut place)).collect();
        let mut curves = Vec::with_capacity(distinct.len());
        control.for_each(
            distinct.chunks(32),
            |tables| tables.iter().map(|&table| Curve::new(table, log_factorials)).collect::<Vec<_>>(),
            |some| {
                curves.extend(some);
                Result::<()>::Ok(())
            },
        )?;
        Ok(Self { options: options.clone(), parents, children, levels, hubs, node_of_row, tables, curve_of, curves })
    }

    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    #[inline(always)]
    pub(super) fn curve(&self, node: usize) -> Option<&Curve> {
        self.curves.get(self.curve_of[node] as usize)
    }
}
