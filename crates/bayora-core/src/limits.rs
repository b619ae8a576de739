//! The largest jobs that the engine accepts. Each is far above real use.

/// Terms in a catalog. GO has about 50,000.
pub const TERMS: usize = 5_000_000;
/// Genes in a catalog, and ids in a list.
pub const GENES: usize = 10_000_000;
/// Namespaces in a catalog.
pub const NAMESPACES: usize = 64;
/// Pairs of a gene and a term, after propagation. Human GO has about 2 million.
pub const MEMBERSHIPS: usize = 500_000_000;
/// The sum of the cells of a 2 x 2 table.
pub const TABLE_TOTAL: u64 = 10_000_000_000;
/// Cells of a similarity matrix.
pub const SIMILARITY_CELLS: usize = 100_000_000;
/// The longest path from a root in the B-value model, whose cost is terms times depth. GO's is under 20.
pub const B_VALUE_DEPTH: usize = 200;
/// Iterations of one chain.
pub const ITERATIONS: u64 = 1_000_000_000;
/// Tracked terms that get rank-normalised diagnostics. Any number can be tracked for their draws.
pub const DIAGNOSED_TERMS: usize = 100;
