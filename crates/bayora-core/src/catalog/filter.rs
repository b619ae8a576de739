//! Which annotations and edges count.

use std::str::FromStr;

use serde::Serialize;

use crate::choice::{self, choice};
use crate::packed::Packed;
use crate::{Error, Result};

choice! {
    /// The kind of an edge from a term to its parent.
    Relation for "relations" {
        /// The term is a kind of its parent.
        IsA = "is_a",
        /// The term is a part of its parent.
        PartOf = "part_of",
        /// The term regulates its parent. In a [`Filter`], it stands for the two signed forms too.
        Regulates = "regulates",
        /// The term promotes its parent.
        PositivelyRegulates = "positively_regulates",
        /// The term inhibits its parent.
        NegativelyRegulates = "negatively_regulates",
    }
}

/// A GO evidence code, such as `IEA`. The default is for annotations that have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Evidence(pub(super) u8);

impl Evidence {
    /// The codes. `NR` and `PCS` are no longer GO's, but old files and HPO's have them.
    pub const CODES: &[&str] = &[
        "IEA", "IDA", "IBA", "IPI", "IMP", "ISS", "TAS", "NAS", "HDA", "ISO", "IGI", "ND", "EXP", "IEP", "HTP", "HMP",
        "HGI", "HEP", "IBD", "IKR", "IRD", "ISA", "ISM", "IGC", "RCA", "IC", "NR", "PCS",
    ];

    /// The evidence with exactly this code.
    #[inline]
    pub fn from_code(code: &str) -> Option<Self> {
        let packed = Packed::new(code);
        Self::CODES.iter().position(|known| Packed::new(known) == packed).map(|index| Self(index as u8 + 1))
    }

    /// The code, or an empty string.
    pub fn code(self) -> &'static str {
        self.0.checked_sub(1).map_or("", |index| Self::CODES[usize::from(index)])
    }
}

impl FromStr for Evidence {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self> {
        choice::position("evidence", Self::CODES, code).map(|index| Self(index as u8 + 1))
    }
}

impl Serialize for Evidence {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

/// The annotations and edges from which a catalog's membership is propagated.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Filter {
    /// Keep only annotations with these codes. Empty keeps all.
    pub keep_evidence: Vec<Evidence>,
    /// Drop annotations with these codes.
    pub drop_evidence: Vec<Evidence>,
    /// Propagate over these relations.
    pub relations: Vec<Relation>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { keep_evidence: Vec::new(), drop_evidence: Vec::new(), relations: vec![Relation::IsA, Relation::PartOf] }
    }
}

impl Filter {
    /// Bit `i` is set if `Evidence(i)` is kept.
    pub(super) fn evidence_mask(&self) -> u32 {
        let mask = |codes: &[Evidence]| codes.iter().fold(0, |mask, code| mask | 1 << code.0);
        let kept = if self.keep_evidence.is_empty() { u32::MAX } else { mask(&self.keep_evidence) };
        kept & !mask(&self.drop_evidence)
    }

    pub(super) fn follows(&self, relation: Relation) -> bool {
        let signed = matches!(relation, Relation::PositivelyRegulates | Relation::NegativelyRegulates);
        self.relations.contains(&relation) || signed && self.relations.contains(&Relation::Regulates)
    }
}
