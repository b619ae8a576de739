/* Times every feature through C, as src/doors.rs does through Rust: features ONTOLOGY ANNOTATIONS NAMESPACE GENES. */
#define _POSIX_C_SOURCE 200809L
#include <bayora.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bayora_catalog_options source = {.size = sizeof source};
static bayora_catalog *catalog;
static bayora_universe *universe;
static bayora_genes genes;
static bayora_options options;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A first run warms up, and tells whether the feature suits the catalog. */
static void measure(const char *name, bayora_status (*job)(void)) {
  static double times[100000];
  size_t runs = 0;
  if (job() != BAYORA_OK) return;
  for (const double start = now(); now() - start < 0.33 && runs < sizeof times / sizeof *times; runs++) {
    const double before = now();
    job();
    times[runs] = now() - before;
  }
  qsort(times, runs, sizeof *times, ascending);
  printf("%s\t%g\n", name, times[runs / 2]);
}

static bayora_status load(void) {
  bayora_catalog_free(catalog);
  return bayora_catalog_load(&source, &catalog, NULL);
}

static bayora_status analyse(const char *only) {
  bayora_table *table = NULL;
  bayora_column column;
  bayora_text text;
  char name[64];
  const bayora_status status = bayora_enrich(universe, &genes, &options, &table, NULL);
  if (only != NULL) bayora_table_column(table, only, &column, NULL);
  for (size_t index = 0; only == NULL && (text = bayora_table_column_name(table, index)).length > 0; index++) {
    snprintf(name, sizeof name, "%.*s", (int)text.length, text.data);
    if (strcmp(name, "genes") != 0) bayora_table_column(table, name, &column, NULL);
  }
  bayora_table_free(table);
  return status;
}

static bayora_status all_columns(void) { return analyse(NULL); }
static bayora_status one_column(void) { return analyse("p_adjusted"); }

int main(int argc, char **argv) {
  static const char *methods[] = {"fisher", "elim", "weight01", "parent-child", "b-value", "select"};
  static const char *ids[100000];
  static char text[100000][32];
  FILE *file = argc == 5 ? fopen(argv[4], "r") : NULL;
  if (file == NULL) return 2;
  for (genes.ids = ids; fscanf(file, "%31s", text[genes.count]) == 1; genes.count++)
    ids[genes.count] = text[genes.count];
  fclose(file);
  source.ontology.path = *argv[1] ? argv[1] : NULL;
  source.annotations.path = argv[2];
  measure("read", load);
  bayora_universe_new(catalog, NULL, *argv[3] ? argv[3] : NULL, BAYORA_BACKGROUND_DEFAULT, &universe, NULL);

  bayora_options_init(&options, sizeof options, NULL);
  for (; options.method <= BAYORA_METHOD_SELECT; options.method++) {
    options.iterations = options.burn_in = options.method == BAYORA_METHOD_SELECT ? 2000 : 12;
    measure(methods[options.method], all_columns);
  }
  options.method = BAYORA_METHOD_FISHER;
  measure("query", one_column);
  options.simplify = 1;
  measure("simplify", all_columns);
  return 0;
}
