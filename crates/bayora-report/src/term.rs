//! What the plots need to know of a row.

use bayora_core::{Cell, Method, Table, short_number, short_p_value};

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) row: usize,
    /// The catalog's number for it.
    pub(crate) number: usize,
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) namespace: String,
    pub(crate) count: u32,
    pub(crate) size: u32,
    pub(crate) fold: f64,
    pub(crate) is_significant: bool,
    /// The method's score on a scale that starts at 0 and grows with the evidence.
    pub(crate) evidence: f64,
}

impl Term {
    pub(crate) fn new(table: &Table, row: usize, number: usize) -> Self {
        let (method, cell) = (table.summary().options.method, |column| table.cell(row, column));
        let text = |column| cell(column).text().unwrap_or_default().to_owned();
        let score = cell(method.score_column()).number();
        let evidence = match method {
            Method::Select => score.max(cell("group_posterior").number()),
            Method::BValue => score,
            _ if score == 0.0 => -cell("log10_p").number(),
            _ => -score.log10(),
        };
        Self {
            row,
            number,
            id: text("term"),
            name: text("name"),
            namespace: text("namespace"),
            count: cell("count").number() as u32,
            size: cell("term_size").number() as u32,
            fold: cell("fold_enrichment").number(),
            is_significant: cell("significant") == Cell::Boolean(true),
            evidence: evidence.max(0.0),
        }
    }

    pub(crate) fn all(table: &Table) -> Vec<Self> {
        table.terms().enumerate().map(|(row, number)| Self::new(table, row, number)).collect()
    }

    pub(crate) fn dot(&self) -> (u32, f64) {
        (self.count, self.evidence)
    }

    /// The counts and the p-value, and then the method's own number if it has one.
    pub(crate) fn figures(&self, table: &Table) -> [String; 2] {
        let (method, number) = (table.summary().options.method, |column| table.cell(self.row, column).number());
        let score = number(method.score_column());
        let own = match method {
            _ if score.is_nan() => String::new(),
            Method::Fisher => format!("adjusted p {}", short_number(score)),
            Method::BValue => format!("own {}/{}  B {score:.3}", number("own_count"), number("own_size")),
            Method::Select => format!("posterior {score:.2}"),
            _ => format!("{method} p {}", short_number(score)),
        };
        [format!("{}/{}  p {}", self.count, self.size, short_p_value(number("log10_p"))), own]
    }
}

/// What [`Term::evidence`] is.
pub(crate) fn evidence_title(method: Method) -> String {
    match method {
        Method::Fisher => "−log10 adjusted p".into(),
        Method::BValue => "B-value".into(),
        Method::Select => "Group posterior".into(),
        _ => format!("−log10 {method} p"),
    }
}

/// A namespace as a heading.
pub(crate) fn heading(namespace: &str) -> String {
    let mut letters = namespace.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
