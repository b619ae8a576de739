//! A typed column of a table.

use crate::Strings;

/// The values of a column, laid out as in Arrow.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Whole numbers.
    Integer(Vec<i64>),
    /// Real numbers. A missing one is NaN.
    Float(Vec<f64>),
    /// True or false.
    Boolean(Vec<bool>),
    /// A string for each row.
    Text(Strings),
    /// A list of strings for each row: row `i` has the `items` from `offsets[i]` up to `offsets[i + 1]`.
    TextList {
        /// One more than there are rows.
        offsets: Vec<usize>,
        /// All the lists, end to end.
        items: Strings,
    },
}

/// A column of a [`Table`](crate::Table).
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// A value for each row. That of a missing cell is NaN, 0, false or empty.
    pub values: Values,
    /// Which cells have no value, unless all have one.
    pub missing: Option<Vec<bool>>,
}

/// One value of a [`Column`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    Missing,
    /// A whole number.
    Integer(i64),
    /// A real number, perhaps infinite, and never NaN.
    Float(f64),
    /// True or false.
    Boolean(bool),
    /// A string.
    Text(&'a str),
    /// A list of strings.
    TextList(TextList<'a>),
}

/// The strings of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextList<'a> {
    items: &'a Strings,
    start: usize,
    end: usize,
}

impl<'a> TextList<'a> {
    /// The strings, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (self.start..self.end).map(move |item| &self.items[item])
    }
}

impl<'a> Cell<'a> {
    /// The cell as a number: NaN unless it is one, or a boolean.
    pub fn number(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
            Self::Boolean(value) => f64::from(value),
            _ => f64::NAN,
        }
    }

    /// The cell's string, if it is one.
    pub fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl From<Values> for Column {
    fn from(values: Values) -> Self {
        let missing = match &values {
            Values::Float(numbers) if numbers.iter().fold(false, |any, number| any | number.is_nan()) => {
                Some(numbers.iter().map(|number| number.is_nan()).collect())
            }
            _ => None,
        };
        Self { values, missing }
    }
}

impl Column {
    pub(super) fn with_gaps<T: Default, C: FromIterator<T>>(cells: Vec<Option<T>>, values: fn(C) -> Values) -> Self {
        let missing = cells.iter().any(Option::is_none).then(|| cells.iter().map(Option::is_none).collect());
        Self { values: values(cells.into_iter().map(Option::unwrap_or_default).collect()), missing }
    }

    /// The cell of a row.
    #[inline]
    pub fn get(&self, row: usize) -> Cell<'_> {
        match &self.values {
            _ if self.missing.as_ref().is_some_and(|missing| missing[row]) => Cell::Missing,
            Values::Integer(values) => Cell::Integer(values[row]),
            Values::Float(values) => Cell::Float(values[row]),
            Values::Boolean(values) => Cell::Boolean(values[row]),
            Values::Text(values) => Cell::Text(&values[row]),
            Values::TextList { offsets, items } => {
                Cell::TextList(TextList { items, start: offsets[row], end: offsets[row + 1] })
            }
        }
    }
}
