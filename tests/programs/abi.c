/* Misuse, threads and fork: each gives the right result or an error. It prints nothing unless it fails. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <bayora.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bayora_error *error;
static bayora_catalog *catalog;
static bayora_universe *universe;
static const char *study_ids[] = {"g0", "g1", "g2", "g3", "g9"};
static const bayora_genes study = {study_ids, NULL, 5};

#define OK(call) assert((call) == BAYORA_OK)

static void refused(bayora_status status, bayora_status expected, const char *words) {
  assert(status == expected && bayora_error_status(error) == expected && strstr(bayora_error_message(error), words));
  bayora_error_free(error);
  error = NULL;
}

static bayora_options defaults(bayora_method method) {
  bayora_options options;
  OK(bayora_options_init(&options, sizeof options, NULL));
  options.method = method;
  return options;
}

static double first_value(const bayora_universe *from, const bayora_options *options, const char *name) {
  bayora_table *table;
  bayora_column column;
  OK(bayora_enrich(from, &study, options, &table, NULL));
  OK(bayora_table_column(table, name, &column, NULL));
  const double value = column.reals[0];
  bayora_table_free(table);
  return value;
}

/* 4 of 5 study genes fall among 5 of 20: (C(5,4) 15 + 1) / C(20,5). */
static void assert_fisher(const bayora_universe *from, const bayora_options *options) {
  assert(fabs(first_value(from, options, "p_value") - 76.0 / 15504) < 1e-14);
}

static void load_from_arrays(void) {
  const char *genes[] = {"g0",  "g1",  "g2",  "g3",  "g4",  "g5",  "g6",  "g7",  "g8",  "g9",
                         "g10", "g11", "g12", "g13", "g14", "g15", "g16", "g17", "g18", "g19"};
  const char *terms[] = {"root", "a", "b"};
  bayora_annotation annotations[20];
  bayora_edge edges[] = {{1, 0, BAYORA_RELATION_IS_A}, {2, 0, BAYORA_RELATION_PART_OF}, {0, 1, 0}};
  for (uint32_t gene = 0; gene < 20; gene++)
    annotations[gene] = (bayora_annotation){gene, gene < 5 ? 1 : gene < 12 ? 2 : 0};
  bayora_arrays arrays = {.size = sizeof arrays,
                          .genes = {genes, 20},
                          .terms = {terms, 3},
                          .annotations = annotations,
                          .annotation_count = 20,
                          .edges = edges,
                          .edge_count = 3};
  refused(bayora_catalog_from_arrays(&arrays, &catalog, &error), BAYORA_BAD_INPUT, "cycle");
  edges[2].parent = 3;
  refused(bayora_catalog_from_arrays(&arrays, &catalog, &error), BAYORA_INVALID_ARGUMENT, "parent");
  assert(catalog == NULL);
  arrays.edge_count = 2;
  OK(bayora_catalog_from_arrays(&arrays, &catalog, &error));
  OK(bayora_universe_new(catalog, NULL, NULL, BAYORA_BACKGROUND_DEFAULT, &universe, &error));
}

static void load_from_a_buffer(void) {
  const char gmt[] =
      "a\t\tg0\tg1\tg2\tg3\tg4\nb\t\tg5\tg6\tg7\tg8\tg9\tg10\tg11\tg12\tg13\tg14\tg15\tg16\tg17\tg18\tg19\n";
  const bayora_catalog_options options = {.size = sizeof options, .annotations = {"sets.gmt", gmt, sizeof gmt - 1}};
  bayora_catalog *sets;
  bayora_universe *all;
  OK(bayora_catalog_load(&options, &sets, &error));
  OK(bayora_universe_new(sets, NULL, NULL, BAYORA_BACKGROUND_GIVEN, &all, &error));
  bayora_catalog_free(sets);
  assert_fisher(all, NULL);
  bayora_universe_free(all);
}

static void null_and_bad_values(void) {
  const bayora_status invalid = BAYORA_INVALID_ARGUMENT;
  const char *bad_text[] = {"g0", "\xff\xfe"}, *hole[] = {"g0", NULL};
  const uint32_t past[] = {20};
  bayora_table *table = NULL;
  bayora_column column;
  bayora_batch batch;
  bayora_options options = defaults(BAYORA_METHOD_FISHER);
  refused(bayora_enrich(NULL, &study, NULL, &table, &error), invalid, "universe");
  refused(bayora_enrich(universe, NULL, NULL, &table, &error), invalid, "genes");
  refused(bayora_enrich(universe, &study, NULL, NULL, &error), invalid, "table");
  refused(bayora_enrich(universe, &(bayora_genes){NULL, NULL, 3}, NULL, &table, &error), invalid, "NULL");
  refused(bayora_enrich(universe, &(bayora_genes){hole, NULL, 2}, NULL, &table, &error), invalid, "item 1 is NULL");
  refused(bayora_enrich(universe, &(bayora_genes){bad_text, NULL, 2}, NULL, &table, &error), invalid, "not UTF-8");
  refused(bayora_enrich(universe, &(bayora_genes){NULL, past, 1}, NULL, &table, &error), invalid, "index 20");
  refused(bayora_enrich(universe, &(bayora_genes){NULL, past, (size_t)-1}, NULL, &table, &error), invalid, "no array");
  refused(bayora_enrich_many(universe, &study, 1, NULL, NULL, NULL, &error), invalid, "callback");
  refused(bayora_table_column(NULL, "term", &column, &error), invalid, "table");
  refused(bayora_sampler_next(NULL, NULL, 0, &batch, &error), invalid, "sampler");
  refused(bayora_universe_new(catalog, NULL, NULL, 99, &universe, &error), invalid, "background");
  refused(bayora_fisher_test(NULL, 1, 0, 0.95, NULL, &error), invalid, "tables");
  refused(bayora_options_init(NULL, sizeof options, &error), invalid, "NULL");
  options.adjust = 0xffffffff;
  refused(bayora_enrich(universe, &study, &options, &table, &error), invalid, "adjust");
  assert(bayora_enrich(universe, &study, &options, &table, NULL) == invalid && table == NULL);
  assert(bayora_table_row_count(NULL) == 0 && bayora_table_column_name(NULL, 0).length == 0);
  bayora_table_free(NULL);
  bayora_cancel_trip(NULL);
}

/* Each struct is on the heap at its exact size, so that the sanitizer sees any byte too far. */
static void other_versions_of_the_options(void) {
  const size_t shorter = offsetof(bayora_options, min_size), longer = sizeof(bayora_options) + 16;
  const bayora_options whole = defaults(BAYORA_METHOD_FISHER);
  bayora_options *old = malloc(shorter), *future = malloc(longer);
  bayora_table *table;
  OK(bayora_options_init(old, shorter, &error));
  OK(bayora_options_init(future, longer, &error));
  assert(memcmp((char *)old + sizeof(size_t), &whole.method, shorter - sizeof(size_t)) == 0);
  assert_fisher(universe, old);
  assert_fisher(universe, future);
  ((char *)future)[longer - 1] = 1;
  refused(bayora_enrich(universe, &study, future, &table, &error), BAYORA_INVALID_ARGUMENT, "does not have");
  future->size = 0;
  refused(bayora_enrich(universe, &study, future, &table, &error), BAYORA_INVALID_ARGUMENT, "size");
  free(old);
  free(future);
}

static void small_buffers(void) {
  const char *terms[] = {"a", "b"};
  double values[16 * 4];
  refused(
      bayora_similarity(catalog, (bayora_strings){terms, 2}, (bayora_strings){terms, 2}, 0, NULL, values, 3, &error),
      BAYORA_BUFFER_TOO_SMALL, "4 are needed");

  bayora_options options = defaults(BAYORA_METHOD_B_VALUE);
  bayora_sampler *sampler;
  bayora_table *table;
  bayora_batch batch = {0};
  bayora_status status;
  size_t draws = 0;
  options.iterations = 30;
  OK(bayora_sampler_new(universe, &study, &options, &sampler, &error));
  while ((status = bayora_sampler_next(sampler, values, 5, &batch, &error)) == BAYORA_OK) assert(batch.draws == 0);
  refused(status, BAYORA_BUFFER_TOO_SMALL, "64 are needed");
  for (; !batch.done; draws += batch.draws) OK(bayora_sampler_next(sampler, values, 64, &batch, &error));
  assert(draws == 30);
  OK(bayora_sampler_finish(sampler, &table, &error));
  bayora_table_free(table);
  refused(bayora_sampler_finish(sampler, &table, &error), BAYORA_INVALID_ARGUMENT, "already");
  bayora_sampler_free(sampler);
}

static void *share_the_catalog(void *expected) {
  const bayora_options options = defaults(BAYORA_METHOD_SELECT);
  bayora_universe *own;
  OK(bayora_universe_new(catalog, NULL, NULL, BAYORA_BACKGROUND_DEFAULT, &own, NULL));
  for (int round = 0; round < 50; round++) assert_fisher(round % 2 ? own : universe, NULL);
  assert(first_value(universe, &options, "posterior") == *(double *)expected);
  bayora_universe_free(own);
  return NULL;
}

static void *trip(void *cancel) {
  bayora_cancel_trip(cancel);
  return NULL;
}

static pthread_t main_thread;

static int count_tables(void *next, size_t index, bayora_table *table, const bayora_error *failure) {
  assert(pthread_equal(pthread_self(), main_thread) && index == (*(size_t *)next)++ &&
         (index == 1) == (failure != NULL));
  bayora_table_free(table);
  return 0;
}

static void threads_and_fork(void) {
  bayora_options options = defaults(BAYORA_METHOD_SELECT);
  options.threads = 4;
  double expected = first_value(universe, &options, "posterior");
  pthread_t threads[8];
  for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, share_the_catalog, &expected);
  for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);

  const bayora_genes lists[] = {study, {NULL, NULL, 0}, study, study};
  size_t next = 0;
  main_thread = pthread_self();
  OK(bayora_enrich_many(universe, lists, 4, &options, count_tables, &next, &error));
  assert(next == 4);

  int status;
  if (fork() == 0) _exit(first_value(universe, &options, "posterior") != expected);
  assert(wait(&status) > 0 && status == 0);

  bayora_cancel *cancel = bayora_cancel_new();
  bayora_table *table;
  options.cancel = cancel;
  options.iterations = 1000000000;
  pthread_create(threads, NULL, trip, cancel);
  refused(bayora_enrich(universe, &study, &options, &table, &error), BAYORA_CANCELLED, "cancelled");
  pthread_join(threads[0], NULL);
  bayora_cancel_free(cancel);
}

int main(void) {
  assert(strlen(bayora_version()) >= 5);
  load_from_arrays();
  load_from_a_buffer();
  null_and_bad_values();
  other_versions_of_the_options();
  small_buffers();
  threads_and_fork();
  bayora_catalog_free(catalog);
  bayora_universe_free(universe);
  return 0;
}
