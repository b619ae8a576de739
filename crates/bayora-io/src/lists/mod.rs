//! Gene lists: plain, in a table, chosen from a table of results, or many in one file.

mod gene_column;
mod plain;
mod results;

use bayora_core::{Catalog, Strings};

use self::gene_column::Shape;
use crate::annotations::gmt_members;
use crate::text::{Row, Sheet, number};
use crate::{Input, Result, limits};

/// The changes to take from a table of results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// Both.
    #[default]
    Both,
    /// Positive log fold changes.
    Up,
    /// Negative ones.
    Down,
}

/// Choices for reading gene lists. Columns go by name, or by number from 1, and by default are found from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListOptions {
    /// The column of genes.
    pub gene_column: Option<String>,
    /// The column of adjusted p-values.
    pub p_column: Option<String>,
    /// The column of log fold changes.
    pub fold_column: Option<String>,
    /// A column that divides the rows into separate lists.
    pub group_column: Option<String>,
    /// Take the rows whose adjusted p-value is below this. By default, 0.05.
    pub threshold: Option<f64>,
    /// Take only rows whose log fold change is at least this far from 0.
    pub min_log_fold_change: Option<f64>,
    /// Take only rows that change in this direction.
    pub direction: Direction,
    /// Take every row, whatever its p-value.
    pub all_rows: bool,
}

/// One list of gene ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneList {
    /// Its name, if it is one of many in its file.
    pub name: Option<String>,
    /// The ids, as they were written.
    pub ids: Strings,
}

/// The lists of one file.
pub struct ListFile<'a> {
    /// The lists. Those of a GMT are read only as they are asked for.
    pub lists: Box<dyn Iterator<Item = Result<GeneList>> + Send + 'a>,
    /// Whether the lists have names.
    pub has_many: bool,
    /// The genes that were measured, if the file is a whole table of results.
    pub universe: Option<Strings>,
    /// What was chosen, for the summary.
    pub notes: Vec<String>,
}

impl<'a> ListFile<'a> {
    /// Reads a file. The catalog helps to tell genes from headers and from other columns.
    ///
    /// ```
    /// # use bayora_io::*;
    /// let table = "gene,log2FoldChange,padj\nCDK1,2.5,0.001\nTP53,0.1,0.9\nA2M,0.2,NA\n";
    /// let catalog = builtin()?;
    /// let mut file = ListFile::read(Input::new("results.csv", table.as_bytes()), &ListOptions::default(), &catalog)?;
    /// assert!(file.lists.next().unwrap()?.ids.iter().eq(["CDK1"]));
    /// assert!(file.universe.unwrap().iter().eq(["CDK1", "TP53"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn read(input: Input<'a>, options: &ListOptions, catalog: &Catalog) -> Result<Self> {
        if input.is_named_gmt() {
            return Ok(Self::of_gmt(Sheet::open(input)?));
        }
        let mut sheet = Sheet::open(input.limited_to(limits::LIST_BYTES))?;
        let named = [&options.gene_column, &options.p_column, &options.fold_column, &options.group_column];
        sheet.take_header(&named, |cell| number(cell).is_some() || catalog.find_gene(cell).is_some());
        match gene_column::find(&sheet, options, catalog)? {
            Shape::Table { genes } => results::read(sheet, genes, options),
            Shape::Plain => {
                results::refuse_selection(&sheet, options)?;
                let (ids, notes) = plain::read(sheet, catalog)?;
                Ok(Self::of_lists(vec![GeneList { name: None, ids }], None, notes))
            }
        }
    }

    fn of_lists(lists: Vec<GeneList>, universe: Option<Strings>, notes: Vec<String>) -> Self {
        Self {
            has_many: lists.iter().any(|list| list.name.is_some()),
            lists: Box::new(lists.into_iter().map(Ok)),
            universe,
            notes,
        }
    }

    fn of_gmt(mut sheet: Sheet<'a>) -> Self {
        let mut row = Row::default();
        let lists = std::iter::from_fn(move || {
            let list = |row: &Row| GeneList { name: Some(row[0].to_owned()), ids: gmt_members(row).collect() };
            sheet.read(&mut row).map(|has_row| has_row.then(|| list(&row))).transpose()
        });
        Self { lists: Box::new(lists), has_many: true, universe: None, notes: Vec::new() }
    }
}

/// Reads a universe: every gene of a list, or of a table of results those that have an adjusted p-value. It returns
/// notes for the summary too.
pub fn read_universe(input: Input, gene_column: Option<String>, catalog: &Catalog) -> Result<(Strings, Vec<String>)> {
    let file = ListFile::read(input, &ListOptions { gene_column, all_rows: true, ..ListOptions::default() }, catalog)?;
    if let Some(measured) = file.universe {
        return Ok((measured, file.notes));
    }
    let lists = file.lists.collect::<Result<Vec<_>>>()?;
    Ok((lists.iter().flat_map(|list| list.ids.iter()).collect(), file.notes))
}

fn check_length(sheet: &Sheet, ids: &Strings) -> Result<()> {
    if ids.len() > bayora_core::limits::GENES {
        return Err(crate::Error::Limit {
            place: sheet.name().to_owned(),
            limit: format!("{} ids", bayora_core::limits::GENES),
        });
    }
    Ok(())
}
