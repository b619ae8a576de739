//! The largest inputs that the readers accept. Each is far above real use.

/// Unpacked bytes of one file. NCBI's gene2go for all organisms is the largest in use.
pub const FILE_BYTES: u64 = 32 << 30;
/// Unpacked bytes of a gene list, a result table or a workbook.
pub const LIST_BYTES: u64 = 1 << 30;
/// Bytes of one line.
pub const LINE_BYTES: usize = 32 << 20;
/// Cells of one row.
pub const ROW_CELLS: usize = 2_000_000;
/// How many times larger than its gzip or xlsx form a file may be, past [`EXPANSION_GRACE_BYTES`]. Real
/// annotations unpack 10 to 30 times.
pub const EXPANSION: u64 = 200;
/// Unpacked bytes that any packed file may have.
pub const EXPANSION_GRACE_BYTES: u64 = 32 << 20;
