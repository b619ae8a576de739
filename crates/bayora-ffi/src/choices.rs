//! Names for the numbers that stand for choices. The library takes them as integers, and checks them.

/// The question that an analysis asks.
#[repr(u32)]
pub enum bayora_method {
    /// Fisher's exact test of each term on its own.
    BAYORA_METHOD_FISHER,
    /// Without the genes of significant descendants.
    BAYORA_METHOD_ELIM,
    /// Without the genes of children that have a study gene.
    BAYORA_METHOD_WEIGHT01,
    /// Within the genes of the term's parents.
    BAYORA_METHOD_PARENT_CHILD,
    /// The posterior probability that a term's odds ratio is above 1.
    BAYORA_METHOD_B_VALUE,
    /// The posterior probability that a term is one of the few that explain the list.
    BAYORA_METHOD_SELECT,
}

/// The tail of Fisher's test.
#[repr(u32)]
pub enum bayora_alternative {
    /// Enrichment.
    BAYORA_ALTERNATIVE_GREATER,
    /// Depletion.
    BAYORA_ALTERNATIVE_LESS,
    /// Either, by R's rule.
    BAYORA_ALTERNATIVE_TWO_SIDED,
    /// Either, as twice the smaller tail.
    BAYORA_ALTERNATIVE_DOUBLED,
}

/// The correction for multiple testing.
#[repr(u32)]
pub enum bayora_adjustment {
    /// Benjamini and Hochberg's.
    BAYORA_ADJUST_BH,
    /// Benjamini and Yekutieli's.
    BAYORA_ADJUST_BY,
    /// Holm's.
    BAYORA_ADJUST_HOLM,
    /// Bonferroni's.
    BAYORA_ADJUST_BONFERRONI,
    /// Storey's q-value.
    BAYORA_ADJUST_STOREY,
    /// None.
    BAYORA_ADJUST_NONE,
}

/// The tests that the correction counts.
#[repr(u32)]
pub enum bayora_family {
    /// Every tested term.
    BAYORA_FAMILY_ALL,
    /// Those with a study gene.
    BAYORA_FAMILY_HITS,
}

/// How parent-child combines the genes of several parents.
#[repr(u32)]
pub enum bayora_join {
    /// Those of any.
    BAYORA_JOIN_UNION,
    /// Those of all.
    BAYORA_JOIN_INTERSECTION,
}

/// How select learns the rates that are not fixed.
#[repr(u32)]
pub enum bayora_rates {
    /// Under Beta priors.
    BAYORA_RATES_BETA,
    /// On mgsa's grid.
    BAYORA_RATES_GRID,
}

/// The terms that select may make active.
#[repr(u32)]
pub enum bayora_candidates {
    /// Every tested term.
    BAYORA_CANDIDATES_ALL,
    /// Those significant by Fisher's test.
    BAYORA_CANDIDATES_SIGNIFICANT,
    /// The `n_terms` best.
    BAYORA_CANDIDATES_TOP,
}

/// A measure of similarity.
#[repr(u32)]
pub enum bayora_measure {
    /// Wang's for an ontology, and Jaccard's for a flat collection.
    BAYORA_MEASURE_DEFAULT,
    /// Wang's.
    BAYORA_MEASURE_WANG,
    /// Resnik's.
    BAYORA_MEASURE_RESNIK,
    /// Lin's.
    BAYORA_MEASURE_LIN,
    /// Schlicker's relevance.
    BAYORA_MEASURE_REL,
    /// Jaccard's index of the genes.
    BAYORA_MEASURE_JACCARD,
}

/// Which of the given genes make up a namespace's universe.
#[repr(u32)]
pub enum bayora_background {
    /// The annotated ones for an ontology, and all for a flat collection.
    BAYORA_BACKGROUND_DEFAULT,
    /// Those with an annotation in the namespace.
    BAYORA_BACKGROUND_ANNOTATED,
    /// All of them.
    BAYORA_BACKGROUND_GIVEN,
}

/// The kind of an edge from a term to its parent.
#[repr(u32)]
pub enum bayora_relation {
    /// A kind of it.
    BAYORA_RELATION_IS_A,
    /// A part of it.
    BAYORA_RELATION_PART_OF,
    /// Regulates it. Among the relations to follow, it stands for the next two as well.
    BAYORA_RELATION_REGULATES,
    /// Promotes it.
    BAYORA_RELATION_POSITIVELY_REGULATES,
    /// Inhibits it.
    BAYORA_RELATION_NEGATIVELY_REGULATES,
}

/// The terms whose draws a sampler hands out.
#[repr(u32)]
pub enum bayora_track {
    /// The 20 best by Fisher's p-value for the B-value, and none for select.
    BAYORA_TRACK_DEFAULT,
    /// The `track_best` best.
    BAYORA_TRACK_BEST,
    /// Those in `track_terms`.
    BAYORA_TRACK_TERMS,
    /// Every tested term.
    BAYORA_TRACK_ALL,
}
