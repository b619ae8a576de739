/* libbayora: gene-set and Gene Ontology enrichment. MIT OR Apache-2.0.
 *
 * Errors. A function that can fail returns a status and takes `error` last. If it fails and `error` is not NULL,
 * it stores an error there, which the caller frees. Other outputs are written only on success.
 *
 * Ownership. The caller frees each handle with its own function, in any order. Freeing NULL does nothing. The
 * library keeps no pointer to the caller's memory once a call has returned.
 *
 * Threads. Any number of threads may use a handle at once, except a sampler. The library's own threads end before
 * the call that started them returns, so a process may fork between calls. It never prints, exits or handles signals.
 *
 * Strings are UTF-8. Those going in end with NUL, and a bayora_text coming out does not.
 *
 * Made by cbindgen from crates/bayora-ffi. Do not edit. */

#ifndef BAYORA_H
#define BAYORA_H

#include <stddef.h>
#include <stdint.h>

/**
 * The number in the library's file name. It changes only when old programs would stop working.
 */
#define BAYORA_ABI_VERSION 1

/**
 * What bayora_catalog_find_genes gives for an id that names no gene, or several.
 */
#define BAYORA_NO_GENE 4294967295

/**
 * How a call ended.
 */
enum bayora_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * It succeeded.
   */
  BAYORA_OK,
  /**
   * An argument or an option cannot be used.
   */
  BAYORA_INVALID_ARGUMENT,
  /**
   * None of the given ids can be used.
   */
  BAYORA_NO_MATCH,
  /**
   * The content of a file, a buffer or the arrays is wrong or ambiguous.
   */
  BAYORA_BAD_INPUT,
  /**
   * A file cannot be read, or no catalog has the name.
   */
  BAYORA_UNREADABLE,
  /**
   * The job is past a stated limit.
   */
  BAYORA_LIMIT,
  /**
   * The buffer cannot hold the result. Nothing was lost.
   */
  BAYORA_BUFFER_TOO_SMALL,
  /**
   * A cancel token was tripped, or a callback asked to stop.
   */
  BAYORA_CANCELLED,
  /**
   * A fault in the library.
   */
  BAYORA_INTERNAL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_status bayora_status;
#else
typedef uint32_t bayora_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The type of a column's values.
 */
enum bayora_type
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * `integers`.
   */
  BAYORA_TYPE_INTEGER,
  /**
   * `reals`.
   */
  BAYORA_TYPE_REAL,
  /**
   * `booleans`.
   */
  BAYORA_TYPE_BOOLEAN,
  /**
   * Row i is the bytes of `text` from `text_offsets[i]` up to `text_offsets[i + 1]`.
   */
  BAYORA_TYPE_TEXT,
  /**
   * Row i has the strings from `list_offsets[i]` up to `list_offsets[i + 1]`, each found as for text.
   */
  BAYORA_TYPE_TEXT_LIST,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_type bayora_type;
#else
typedef uint32_t bayora_type;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The question that an analysis asks.
 */
enum bayora_method
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Fisher's exact test of each term on its own.
   */
  BAYORA_METHOD_FISHER,
  /**
   * Without the genes of significant descendants.
   */
  BAYORA_METHOD_ELIM,
  /**
   * Without the genes of children that have a study gene.
   */
  BAYORA_METHOD_WEIGHT01,
  /**
   * Within the genes of the term's parents.
   */
  BAYORA_METHOD_PARENT_CHILD,
  /**
   * The posterior probability that a term's odds ratio is above 1.
   */
  BAYORA_METHOD_B_VALUE,
  /**
   * The posterior probability that a term is one of the few that explain the list.
   */
  BAYORA_METHOD_SELECT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_method bayora_method;
#else
typedef uint32_t bayora_method;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The tail of Fisher's test.
 */
enum bayora_alternative
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Enrichment.
   */
  BAYORA_ALTERNATIVE_GREATER,
  /**
   * Depletion.
   */
  BAYORA_ALTERNATIVE_LESS,
  /**
   * Either, by R's rule.
   */
  BAYORA_ALTERNATIVE_TWO_SIDED,
  /**
   * Either, as twice the smaller tail.
   */
  BAYORA_ALTERNATIVE_DOUBLED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_alternative bayora_alternative;
#else
typedef uint32_t bayora_alternative;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The correction for multiple testing.
 */
enum bayora_adjustment
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Benjamini and Hochberg's.
   */
  BAYORA_ADJUST_BH,
  /**
   * Benjamini and Yekutieli's.
   */
  BAYORA_ADJUST_BY,
  /**
   * Holm's.
   */
  BAYORA_ADJUST_HOLM,
  /**
   * Bonferroni's.
   */
  BAYORA_ADJUST_BONFERRONI,
  /**
   * Storey's q-value.
   */
  BAYORA_ADJUST_STOREY,
  /**
   * None.
   */
  BAYORA_ADJUST_NONE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_adjustment bayora_adjustment;
#else
typedef uint32_t bayora_adjustment;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The tests that the correction counts.
 */
enum bayora_family
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Every tested term.
   */
  BAYORA_FAMILY_ALL,
  /**
   * Those with a study gene.
   */
  BAYORA_FAMILY_HITS,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_family bayora_family;
#else
typedef uint32_t bayora_family;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * How parent-child combines the genes of several parents.
 */
enum bayora_join
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Those of any.
   */
  BAYORA_JOIN_UNION,
  /**
   * Those of all.
   */
  BAYORA_JOIN_INTERSECTION,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_join bayora_join;
#else
typedef uint32_t bayora_join;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * How select learns the rates that are not fixed.
 */
enum bayora_rates
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Under Beta priors.
   */
  BAYORA_RATES_BETA,
  /**
   * On mgsa's grid.
   */
  BAYORA_RATES_GRID,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_rates bayora_rates;
#else
typedef uint32_t bayora_rates;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The terms that select may make active.
 */
enum bayora_candidates
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Every tested term.
   */
  BAYORA_CANDIDATES_ALL,
  /**
   * Those significant by Fisher's test.
   */
  BAYORA_CANDIDATES_SIGNIFICANT,
  /**
   * The `n_terms` best.
   */
  BAYORA_CANDIDATES_TOP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_candidates bayora_candidates;
#else
typedef uint32_t bayora_candidates;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * A measure of similarity.
 */
enum bayora_measure
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * Wang's for an ontology, and Jaccard's for a flat collection.
   */
  BAYORA_MEASURE_DEFAULT,
  /**
   * Wang's.
   */
  BAYORA_MEASURE_WANG,
  /**
   * Resnik's.
   */
  BAYORA_MEASURE_RESNIK,
  /**
   * Lin's.
   */
  BAYORA_MEASURE_LIN,
  /**
   * Schlicker's relevance.
   */
  BAYORA_MEASURE_REL,
  /**
   * Jaccard's index of the genes.
   */
  BAYORA_MEASURE_JACCARD,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_measure bayora_measure;
#else
typedef uint32_t bayora_measure;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Which of the given genes make up a namespace's universe.
 */
enum bayora_background
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * The annotated ones for an ontology, and all for a flat collection.
   */
  BAYORA_BACKGROUND_DEFAULT,
  /**
   * Those with an annotation in the namespace.
   */
  BAYORA_BACKGROUND_ANNOTATED,
  /**
   * All of them.
   */
  BAYORA_BACKGROUND_GIVEN,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_background bayora_background;
#else
typedef uint32_t bayora_background;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The kind of an edge from a term to its parent.
 */
enum bayora_relation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * A kind of it.
   */
  BAYORA_RELATION_IS_A,
  /**
   * A part of it.
   */
  BAYORA_RELATION_PART_OF,
  /**
   * Regulates it. Among the relations to follow, it stands for the next two as well.
   */
  BAYORA_RELATION_REGULATES,
  /**
   * Promotes it.
   */
  BAYORA_RELATION_POSITIVELY_REGULATES,
  /**
   * Inhibits it.
   */
  BAYORA_RELATION_NEGATIVELY_REGULATES,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_relation bayora_relation;
#else
typedef uint32_t bayora_relation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The terms whose draws a sampler hands out.
 */
enum bayora_track
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * The 20 best by Fisher's p-value for the B-value, and none for select.
   */
  BAYORA_TRACK_DEFAULT,
  /**
   * The `track_best` best.
   */
  BAYORA_TRACK_BEST,
  /**
   * Those in `track_terms`.
   */
  BAYORA_TRACK_TERMS,
  /**
   * Every tested term.
   */
  BAYORA_TRACK_ALL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bayora_track bayora_track;
#else
typedef uint32_t bayora_track;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * A flag that stops the calls that were given it.
 */
typedef struct bayora_cancel bayora_cancel;

/**
 * Genes, terms, and which genes belong to which terms. Terms are numbered from 0 by namespace and then by id, and
 * genes in the order in which they were read.
 */
typedef struct bayora_catalog bayora_catalog;

/**
 * Why a call failed.
 */
typedef struct bayora_error bayora_error;

/**
 * A run of the B-value or of select that advances only when asked to. One thread at a time may use it.
 */
typedef struct bayora_sampler bayora_sampler;

/**
 * Named, typed columns: a row for each tested term, or for each id of an account.
 */
typedef struct bayora_table bayora_table;

/**
 * A catalog cut to the genes that were measured. Prepare it once, and use it for many lists.
 */
typedef struct bayora_universe bayora_universe;

/**
 * A gene list, as ids of any kind that the catalog knows, or as the catalog's numbers for the genes.
 */
typedef struct bayora_genes {
  /**
   * The ids, or NULL.
   */
  const char *const *ids;
  /**
   * The numbers, or NULL.
   */
  const uint32_t *indices;
  /**
   * How many there are.
   */
  size_t count;
} bayora_genes;

/**
 * The caller's array of strings. With `items` NULL and `count` 0 it is not given.
 */
typedef struct bayora_strings {
  /**
   * The strings.
   */
  const char *const *items;
  /**
   * How many there are.
   */
  size_t count;
} bayora_strings;

/**
 * How to analyse a list. Fill it with bayora_options_init, and then change what differs. The fields have the names
 * and meanings of the command line's options. A real number that is NaN, and a count that is -1, are not set.
 */
typedef struct bayora_options {
  /**
   * The size of the struct in the caller's header.
   */
  size_t size;
  /**
   * A bayora_method.
   */
  uint32_t method;
  /**
   * A bayora_alternative.
   */
  uint32_t alternative;
  /**
   * A bayora_adjustment.
   */
  uint32_t adjust;
  /**
   * A bayora_family.
   */
  uint32_t family;
  /**
   * The largest adjusted p-value that is significant.
   */
  double alpha;
  /**
   * Test only terms with at least this many universe genes.
   */
  int64_t min_size;
  /**
   * Test only terms with at most this many.
   */
  int64_t max_size;
  /**
   * Test only these terms.
   */
  struct bayora_strings slim;
  /**
   * Add the conditional odds ratio with an interval at this level.
   */
  double intervals;
  /**
   * Return only this many of the best rows of each namespace.
   */
  int64_t top;
  /**
   * If not 0, return only the significant rows.
   */
  uint32_t significant_only;
  /**
   * The most threads to use, the caller's included. 0 means one for each core.
   */
  uint32_t threads;
  /**
   * A token that stops the call, or NULL.
   */
  const struct bayora_cancel *cancel;
  /**
   * For elim, the p-value at which a term's genes leave its ancestors.
   */
  double elim_cutoff;
  /**
   * For parent-child, a bayora_join.
   */
  uint32_t join;
  /**
   * If not 0, add the column `representative`.
   */
  uint32_t simplify;
  /**
   * Terms are similar above this.
   */
  double simplify_cutoff;
  /**
   * The column by which a term is best, or NULL for the order of the rows.
   */
  const char *simplify_by;
  /**
   * A bayora_measure.
   */
  uint32_t measure;
  /**
   * A bayora_track.
   */
  uint32_t track;
  /**
   * The number of terms for BAYORA_TRACK_BEST.
   */
  size_t track_best;
  /**
   * The terms for BAYORA_TRACK_TERMS.
   */
  struct bayora_strings track_terms;
  /**
   * The same seed gives the same bytes at any number of threads.
   */
  uint64_t seed;
  /**
   * Run until no term's Monte Carlo error is above this.
   */
  double mcse;
  /**
   * Run each chain for exactly this many iterations after its burn-in.
   */
  int64_t iterations;
  /**
   * The iterations that tune each chain and are thrown away.
   */
  int64_t burn_in;
  /**
   * Give up after this many iterations. See bayora_table_reached_cap.
   */
  int64_t max_iterations;
  /**
   * Hand out every `thin`-th iteration as a draw.
   */
  uint64_t thin;
  /**
   * For the B-value, fix sigma.
   */
  double sigma;
  /**
   * The shape of the inverse gamma prior of sigma squared.
   */
  double variance_shape;
  /**
   * Its scale.
   */
  double variance_scale;
  /**
   * Add the paper's selection at this Bayesian false discovery rate.
   */
  double bayes_fdr;
  /**
   * Form GO-sets among this many terms with the largest B.
   */
  int64_t go_set_terms;
  /**
   * For select, a bayora_rates.
   */
  uint32_t rates;
  /**
   * A bayora_candidates.
   */
  uint32_t candidates;
  /**
   * Fix the prior probability that a term is active.
   */
  double prior;
  /**
   * Fix the false-positive rate.
   */
  double false_positive;
  /**
   * Fix the false-negative rate.
   */
  double false_negative;
  /**
   * The number of top candidates.
   */
  size_t n_terms;
  /**
   * The column that ranks them, or NULL for the p-value.
   */
  const char *top_by;
  /**
   * Take candidates from among these terms only.
   */
  struct bayora_strings terms;
  /**
   * The least posterior of an active term or group.
   */
  double posterior_cutoff;
} bayora_options;

/**
 * Receives the outcome of the list at `index`: a table, which it must free, or else an error, which lasts only for
 * the call. It returns 0 to go on. It must not throw or jump out.
 */
typedef int (*bayora_list_callback)(void *context,
                                    size_t index,
                                    struct bayora_table *table,
                                    const struct bayora_error *error);

/**
 * The 2 x 2 table [[a, b], [c, d]].
 */
typedef struct bayora_counts {
  /**
   * Study genes in the set.
   */
  uint64_t a;
  /**
   * Study genes outside the set.
   */
  uint64_t b;
  /**
   * Other genes in the set.
   */
  uint64_t c;
  /**
   * Other genes outside the set.
   */
  uint64_t d;
} bayora_counts;

/**
 * The outcome of Fisher's exact test.
 */
typedef struct bayora_fisher_result {
  /**
   * The p-value, which is 0 below about 1e-324.
   */
  double p_value;
  /**
   * Its logarithm, which always holds.
   */
  double log10_p;
  /**
   * The conditional estimate, or NaN if the margins allow only one table.
   */
  double odds_ratio;
  /**
   * The lower end of its interval.
   */
  double ci_low;
  /**
   * The upper end.
   */
  double ci_high;
} bayora_fisher_result;

/**
 * A gene that is annotated with a term, by their places in the caller's arrays.
 */
typedef struct bayora_annotation {
  /**
   * The gene.
   */
  uint32_t gene;
  /**
   * The term.
   */
  uint32_t term;
} bayora_annotation;

/**
 * An edge between two terms, by their places in the caller's array.
 */
typedef struct bayora_edge {
  /**
   * The narrower term.
   */
  uint32_t child;
  /**
   * The wider term.
   */
  uint32_t parent;
  /**
   * A bayora_relation.
   */
  uint32_t relation;
} bayora_edge;

/**
 * The content of a catalog. Zero is the default of every field but `size`.
 */
typedef struct bayora_arrays {
  /**
   * `sizeof(bayora_arrays)`.
   */
  size_t size;
  /**
   * The catalog's name.
   */
  const char *name;
  /**
   * Its release.
   */
  const char *release;
  /**
   * Distinct gene ids. Their places are their numbers in the catalog.
   */
  struct bayora_strings genes;
  /**
   * Distinct term ids.
   */
  struct bayora_strings terms;
  /**
   * A name for each term, or none.
   */
  struct bayora_strings term_names;
  /**
   * A namespace for each term, or none.
   */
  struct bayora_strings term_namespaces;
  /**
   * The direct annotations.
   */
  const struct bayora_annotation *annotations;
  /**
   * How many there are.
   */
  size_t annotation_count;
  /**
   * The edges. Without any, the catalog is a flat collection.
   */
  const struct bayora_edge *edges;
  /**
   * How many there are.
   */
  size_t edge_count;
  /**
   * The relations to follow, as a sum of `1 << relation`. 0 means is_a and part_of.
   */
  uint32_t relations;
} bayora_arrays;

/**
 * A file or a buffer, gzipped or not. With every field zero it is not given.
 */
typedef struct bayora_input {
  /**
   * The file to read; or, with `data`, a name for messages, or NULL.
   */
  const char *path;
  /**
   * The bytes, or NULL.
   */
  const void *data;
  /**
   * How many there are.
   */
  size_t length;
} bayora_input;

/**
 * Where a catalog comes from. Zero is the default of every field but `size`.
 */
typedef struct bayora_catalog_options {
  /**
   * `sizeof(bayora_catalog_options)`.
   */
  size_t size;
  /**
   * Without annotations: the name of a built-in or pulled catalog, or NULL for "human".
   */
  const char *name;
  /**
   * GAF, GMT, or a table of genes and terms.
   */
  struct bayora_input annotations;
  /**
   * OBO, or a table of parents and children.
   */
  struct bayora_input ontology;
  /**
   * A table of term ids and names.
   */
  struct bayora_input term_names;
  /**
   * More names for genes: two columns, or NCBI's gene_info.
   */
  struct bayora_input aliases;
  /**
   * The annotations' column of genes, by name or by number from 1.
   */
  const char *gene_column;
  /**
   * Their column of terms.
   */
  const char *term_column;
  /**
   * Use only annotations with these evidence codes.
   */
  struct bayora_strings evidence;
  /**
   * Leave out annotations with these.
   */
  struct bayora_strings drop_evidence;
  /**
   * The relations to follow, as a sum of `1 << relation`. 0 means is_a and part_of.
   */
  uint32_t relations;
  /**
   * The NCBI taxon to read from annotations that have several.
   */
  uint32_t taxon;
} bayora_catalog_options;

/**
 * A string that the library lends. It does not end with NUL: print it with `"%.*s", (int)text.length, text.data`.
 */
typedef struct bayora_text {
  /**
   * The bytes.
   */
  const char *data;
  /**
   * How many there are.
   */
  size_t length;
} bayora_text;

/**
 * What a catalog is.
 */
typedef struct bayora_catalog_info {
  /**
   * Its name.
   */
  struct bayora_text name;
  /**
   * The release of its sources.
   */
  struct bayora_text release;
  /**
   * A hash of its content.
   */
  struct bayora_text hash;
  /**
   * The number of its terms.
   */
  size_t term_count;
  /**
   * The number of its genes.
   */
  size_t gene_count;
} bayora_catalog_info;

/**
 * A term's id and name, or a gene's id and symbol.
 */
typedef struct bayora_label {
  /**
   * The id.
   */
  struct bayora_text id;
  /**
   * The name or the symbol, which may be empty.
   */
  struct bayora_text name;
} bayora_label;

/**
 * What the draws of one namespace hold. Namespaces are sampled one after another.
 */
typedef struct bayora_layout {
  /**
   * The namespace.
   */
  struct bayora_text name;
  /**
   * How many namespaces the run has.
   */
  size_t namespaces;
  /**
   * The number of chains.
   */
  size_t chains;
  /**
   * The number of values in one chain's draw.
   */
  size_t parameters;
} bayora_layout;

/**
 * What one call of bayora_sampler_next did.
 */
typedef struct bayora_batch {
  /**
   * 1 once the run is over. There are then no draws.
   */
  int done;
  /**
   * The namespace of the draws.
   */
  size_t namespace_index;
  /**
   * How many draws of each chain were written. There are none during the burn-in.
   */
  size_t draws;
  /**
   * The iterations of each of that namespace's chains since the burn-in.
   */
  uint64_t iterations;
  /**
   * The largest Monte Carlo standard error of any of its terms; NaN at first.
   */
  double largest_mcse;
  /**
   * The largest R-hat likewise.
   */
  double largest_rhat;
  /**
   * An estimate of the share of the whole run that is done.
   */
  double fraction;
  /**
   * For select, the catalog's numbers of the active terms, and otherwise NULL. With i = draw * chains + chain,
   * those of a draw run from `active_offsets[i]` up to `active_offsets[i + 1]`.
   */
  const uint32_t *active_terms;
  /**
   * See `active_terms`.
   */
  const size_t *active_offsets;
} bayora_batch;

/**
 * A view of a column, in Arrow's layout. The pointers that its type does not use are NULL.
 */
typedef struct bayora_column {
  /**
   * The type.
   */
  bayora_type kind;
  /**
   * The number of rows.
   */
  size_t rows;
  /**
   * 1 for each row without a value, or NULL if all have one. A missing real is NaN too.
   */
  const uint8_t *missing;
  /**
   * Whole numbers.
   */
  const int64_t *integers;
  /**
   * Real numbers.
   */
  const double *reals;
  /**
   * 0 or 1.
   */
  const uint8_t *booleans;
  /**
   * All the strings, end to end, with no NUL.
   */
  const char *text;
  /**
   * Where each string starts, and then where the last ends.
   */
  const size_t *text_offsets;
  /**
   * Where each row's strings start, and then where the last row's end.
   */
  const size_t *list_offsets;
} bayora_column;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The release of the library that is running, such as "0.1.0". The string is static. Any thread may call it.
 */
const char *bayora_version(void);

/**
 * Prepares a universe, which the caller frees. With `genes` NULL it has all annotated genes. `namespace_name` is a
 * name, "bp", "mf" or "cc", or NULL for all, and `background` a bayora_background. Any thread may call it.
 */
bayora_status bayora_universe_new(const struct bayora_catalog *catalog,
                                  const struct bayora_genes *genes,
                                  const char *namespace_name,
                                  uint32_t background,
                                  struct bayora_universe **universe,
                                  struct bayora_error **error);

/**
 * Frees a universe that no other thread is using. Whatever was made from it stays valid.
 */
void bayora_universe_free(struct bayora_universe *universe);

/**
 * Analyses a list by any method, and gives a table, which the caller frees. With `options` NULL it is Fisher's test.
 * Any thread may call it.
 */
bayora_status bayora_enrich(const struct bayora_universe *universe,
                            const struct bayora_genes *genes,
                            const struct bayora_options *options,
                            struct bayora_table **table,
                            struct bayora_error **error);

/**
 * Analyses `count` lists side by side, in flat memory. A list that cannot be used fails alone. The callback owns each
 * table, and runs on the calling thread, in the order of the lists.
 */
bayora_status bayora_enrich_many(const struct bayora_universe *universe,
                                 const struct bayora_genes *lists,
                                 size_t count,
                                 const struct bayora_options *options,
                                 bayora_list_callback callback,
                                 void *context,
                                 struct bayora_error **error);

/**
 * Writes the similarity of each of `rows` to each of `columns`, row after row, into the caller's `matrix`, which has
 * room for `capacity` values. `measure` is a bayora_measure, and `cancel` may be NULL. Any thread may call it.
 */
bayora_status bayora_similarity(const struct bayora_catalog *catalog,
                                struct bayora_strings rows,
                                struct bayora_strings columns,
                                uint32_t measure,
                                const struct bayora_cancel *cancel,
                                double *matrix,
                                size_t capacity,
                                struct bayora_error **error);

/**
 * Tests `count` tables, and writes into the caller's `results`. `alternative` is a bayora_alternative, and `level`
 * that of the intervals, such as 0.95. Any thread may call it.
 */
bayora_status bayora_fisher_test(const struct bayora_counts *tables,
                                 size_t count,
                                 uint32_t alternative,
                                 double level,
                                 struct bayora_fisher_result *results,
                                 struct bayora_error **error);

/**
 * Copies the arrays into a catalog, which the caller frees. Any thread may call it.
 */
bayora_status bayora_catalog_from_arrays(const struct bayora_arrays *arrays,
                                         struct bayora_catalog **catalog,
                                         struct bayora_error **error);

/**
 * Loads a catalog, which the caller frees. With `options` NULL it is human GO. Any thread may call it.
 */
bayora_status bayora_catalog_load(const struct bayora_catalog_options *options,
                                  struct bayora_catalog **catalog,
                                  struct bayora_error **error);

/**
 * Frees a catalog that no other thread is using. Whatever was made from it stays valid.
 */
void bayora_catalog_free(struct bayora_catalog *catalog);

/**
 * Describes a catalog, which owns the strings. Any thread may call it.
 */
bayora_status bayora_catalog_describe(const struct bayora_catalog *catalog,
                                      struct bayora_catalog_info *info,
                                      struct bayora_error **error);

/**
 * The label of the term with a number. The catalog owns the strings. Any thread may call it.
 */
bayora_status bayora_catalog_term(const struct bayora_catalog *catalog,
                                  size_t term,
                                  struct bayora_label *label,
                                  struct bayora_error **error);

/**
 * The label of the gene with a number. The catalog owns the strings. Any thread may call it.
 */
bayora_status bayora_catalog_gene(const struct bayora_catalog *catalog,
                                  size_t gene,
                                  struct bayora_label *label,
                                  struct bayora_error **error);

/**
 * Writes the number of each id's gene into the caller's `indices`, which has room for `ids.count`. It borrows the
 * catalog, on any thread.
 */
bayora_status bayora_catalog_find_genes(const struct bayora_catalog *catalog,
                                        struct bayora_strings ids,
                                        uint32_t *indices,
                                        struct bayora_error **error);

/**
 * The status that came with an error, or BAYORA_OK for NULL. It borrows the error, on any thread.
 */
bayora_status bayora_error_status(const struct bayora_error *error);

/**
 * The cause and the place, in words. The error owns the string. Any thread may call it.
 */
const char *bayora_error_message(const struct bayora_error *error);

/**
 * Frees an error that no other thread is using.
 */
void bayora_error_free(struct bayora_error *error);

/**
 * A new token, which the caller frees. Any thread may call it.
 */
struct bayora_cancel *bayora_cancel_new(void);

/**
 * Makes every call with this token end with BAYORA_CANCELLED, within 100 ms and from then on. It borrows the token,
 * on any thread or in a signal handler.
 */
void bayora_cancel_trip(const struct bayora_cancel *cancel);

/**
 * Frees a token that no other thread is using. Samplers that were given it stay valid.
 */
void bayora_cancel_free(struct bayora_cancel *cancel);

/**
 * Fills the caller's options with the defaults. Pass `sizeof *options` as `size`. Any thread may call it.
 */
bayora_status bayora_options_init(struct bayora_options *options, size_t size, struct bayora_error **error);

/**
 * Starts a sampler, which the caller frees. Any thread may call it.
 */
bayora_status bayora_sampler_new(const struct bayora_universe *universe,
                                 const struct bayora_genes *genes,
                                 const struct bayora_options *options,
                                 struct bayora_sampler **sampler,
                                 struct bayora_error **error);

/**
 * Describes a namespace's draws; there is always a namespace 0. The sampler owns the name until it finishes. One
 * thread at a time may call it.
 */
bayora_status bayora_sampler_layout(const struct bayora_sampler *sampler,
                                    size_t namespace_index,
                                    struct bayora_layout *layout,
                                    struct bayora_error **error);

/**
 * The name of a value in a draw, such as "sigma". The sampler owns it until it finishes. One thread at a time may
 * call it.
 */
bayora_status bayora_sampler_parameter(const struct bayora_sampler *sampler,
                                       size_t namespace_index,
                                       size_t parameter,
                                       struct bayora_text *name,
                                       struct bayora_error **error);

/**
 * Writes as many whole draws as are ready and fit into the caller's `values`, which has room for `capacity`: by draw,
 * then by chain, then by parameter. If none is ready, it first runs the chains for some tens of milliseconds. With
 * `values` NULL and `capacity` 0, draws are dropped. The sampler owns the batch's arrays until its next call. One
 * thread at a time may call it.
 */
bayora_status bayora_sampler_next(struct bayora_sampler *sampler,
                                  double *values,
                                  size_t capacity,
                                  struct bayora_batch *batch,
                                  struct bayora_error **error);

/**
 * Runs what is left and gives the table, which the caller frees. The sampler can then only be freed. One thread at a
 * time may call it.
 */
bayora_status bayora_sampler_finish(struct bayora_sampler *sampler,
                                    struct bayora_table **table,
                                    struct bayora_error **error);

/**
 * Frees a sampler that no other thread is using, finished or not.
 */
void bayora_sampler_free(struct bayora_sampler *sampler);

/**
 * The number of rows, or 0 for NULL. It borrows the table, on any thread.
 */
size_t bayora_table_row_count(const struct bayora_table *table);

/**
 * The name of the column at `index`, which is static; or an empty text past the last. Any thread may call it.
 */
struct bayora_text bayora_table_column_name(const struct bayora_table *table, size_t index);

/**
 * Lends the column with a name, for as long as the table lives. A column is made when it is first asked for, so the
 * others cost nothing. Any thread may call it.
 */
bayora_status bayora_table_column(const struct bayora_table *table,
                                  const char *name,
                                  struct bayora_column *column,
                                  struct bayora_error **error);

/**
 * String `index` of a column of text or of lists of text. The table owns it. The index is not checked, except that a
 * column of another type gives an empty text. Any thread may call it.
 */
struct bayora_text bayora_column_text(const struct bayora_column *column, size_t index);

/**
 * Lends the summary, for as long as the table lives: a few lines for people, or JSON if `as_json` is not 0. It has the
 * options, the catalog's release and hash, counts, diagnostics and groups. Any thread may call it.
 */
bayora_status bayora_table_summary(const struct bayora_table *table,
                                   int as_json,
                                   struct bayora_text *summary,
                                   struct bayora_error **error);

/**
 * 1 if a sampler gave up before it converged, and otherwise 0. It borrows the table, on any thread.
 */
int bayora_table_reached_cap(const struct bayora_table *table);

/**
 * Gives what became of every id behind a result, as a new table, which the caller frees. Its columns are `source`
 * ("study" or "universe"), `id`, `fate` and `used`. Any thread may call it.
 */
bayora_status bayora_table_account(const struct bayora_table *table,
                                   struct bayora_table **account,
                                   struct bayora_error **error);

/**
 * Frees a table that no other thread is using, and with it all that it lent.
 */
void bayora_table_free(struct bayora_table *table);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BAYORA_H */
