//! What pipelines call their columns.

/// The meaning of a column's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    /// An id of a gene, a protein or a transcript.
    Gene,
    Symbol,
    AdjustedP,
    RawP,
    LogFoldChange,
    /// A cluster, or the name of a list.
    Group,
    /// A column that only Seurat's and scanpy's marker tables have.
    MarkerShare,
    Term,
    Evidence,
    Qualifier,
    Taxon,
    Parent,
    Child,
}

/// A name in lower case, with only its letters and digits.
pub(crate) fn normalised(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

const ADJUSTED_P: &[&str] = &[
    "padj",
    "fdr",
    "qvalue",
    "qval",
    "adjp",
    "adjustedp",
    "pvaladj",
    "pvalsadj",
    "pvalueadj",
    "pvaluesadj",
    "pfdr",
    "pvaluefdr",
    "correctedp",
    "falsediscoveryrate",
];
const LOG_FOLD_CHANGE: &[&str] =
    &["log2foldchange", "logfoldchange", "log2fc", "logfc", "avglog2fc", "avglogfc", "lfc", "log2ratio"];
const TERM: &[&str] = &[
    "term",
    "terms",
    "termid",
    "go",
    "gos",
    "goid",
    "goids",
    "goterm",
    "goterms",
    "gotermid",
    "gotermaccession",
    "hpoid",
    "hpotermid",
    "pathway",
    "pathways",
    "pathwayid",
    "set",
    "setid",
    "setname",
    "geneset",
    "gsname",
];
/// A gene column's name is made of these words, with at least one of the first list.
const GENE_WORDS: &[&str] = &[
    "genes",
    "gene",
    "symbols",
    "symbol",
    "identifier",
    "ids",
    "id",
    "names",
    "name",
    "ensembl",
    "entrez",
    "uniprotkb",
    "uniprot",
    "query",
    "entry",
    "accession",
    "feature",
    "locus",
    "orf",
    "degs",
    "deg",
    "protein",
    "transcript",
];
const FILLER_WORDS: &[&str] = &[
    "ncbi",
    "hgnc",
    "mgi",
    "stable",
    "version",
    "external",
    "official",
    "approved",
    "primary",
    "ordered",
    "tag",
    "row",
    "study",
    "background",
    "bg",
    "universe",
    "list",
    "input",
    "target",
    "database",
    "db",
    "object",
    "formerly",
    "my",
    "de",
];

impl Heading {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let name = normalised(name.get(..80).unwrap_or(name));
        let (name, is) = (name.as_str(), |names: &[&str]| names.contains(&name.as_str()));
        // One contrast's name often stands before or after these.
        let has =
            |words: &[&str]| words.iter().any(|word| name.starts_with(word) || word.len() > 3 && name.ends_with(word));
        Some(match name {
            _ if (has(ADJUSTED_P) || name.ends_with("fdr")) && !name.contains("log") => Self::AdjustedP,
            _ if has(LOG_FOLD_CHANGE) && !name.ends_with("se") => Self::LogFoldChange,
            _ if is(TERM) || name.starts_with("geneontology") => Self::Term,
            "pvalue" | "pval" | "pvals" | "pvalues" => Self::RawP,
            "cluster" | "clusters" | "group" | "list" | "module" | "celltype" | "contrast" | "comparison" => {
                Self::Group
            }
            "pct1" | "pctnzgroup" => Self::MarkerShare,
            "evidence" | "evidencecode" | "gotermevidencecode" => Self::Evidence,
            "qualifier" => Self::Qualifier,
            "taxid" | "taxon" | "taxonid" | "organismid" => Self::Taxon,
            "parent" | "parentid" => Self::Parent,
            "child" | "childid" => Self::Child,
            // R gives this name to a vector.
            "x" => Self::Gene,
            _ if !names_genes(name, false) => return None,
            _ if name.contains("symbol") || name.ends_with("genename") => Self::Symbol,
            _ => Self::Gene,
        })
    }

    pub(crate) fn is_of_genes(self) -> bool {
        matches!(self, Self::Gene | Self::Symbol)
    }
}

/// Whether `name` splits into known words, one of them about genes unless `has_gene_word` already.
fn names_genes(name: &str, has_gene_word: bool) -> bool {
    let continues = |words: &[&str], has_gene_word| {
        words.iter().any(|word| name.strip_prefix(word).is_some_and(|rest| names_genes(rest, has_gene_word)))
    };
    if name.is_empty() { has_gene_word } else { continues(GENE_WORDS, true) || continues(FILLER_WORDS, has_gene_word) }
}
