/* Prints every method's score for each term: methods GENES UNIVERSE. It passes genes as indices. */
#include <bayora.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) ((call) == BAYORA_OK ? (void)0 : abort())

static bayora_genes read_genes(const bayora_catalog *catalog, const char *path, uint32_t *indices) {
  bayora_genes genes = {NULL, indices, 0};
  FILE *file = fopen(path, "r");
  char id[64];
  const char *ids[] = {id};
  while (file != NULL && fscanf(file, "%63s", id) == 1) {
    CHECK(bayora_catalog_find_genes(catalog, (bayora_strings){ids, 1}, &indices[genes.count], NULL));
    genes.count += indices[genes.count] != BAYORA_NO_GENE;
  }
  if (file != NULL) fclose(file);
  return genes;
}

int main(int argc, char **argv) {
  static const char *methods[] = {"fisher", "elim", "weight01", "parent-child", "b-value", "select"};
  static const char *scores[] = {"p_adjusted", "p_elim", "p_weight01", "p_parent_child", "b_value", "posterior"};
  static uint32_t study_indices[30000], measured_indices[30000];
  bayora_catalog *catalog;
  bayora_universe *universe;
  bayora_options options;
  if (argc != 3) return 2;
  CHECK(bayora_catalog_load(NULL, &catalog, NULL));
  const bayora_genes study = read_genes(catalog, argv[1], study_indices);
  const bayora_genes measured = read_genes(catalog, argv[2], measured_indices);
  CHECK(bayora_universe_new(catalog, &measured, "cc", BAYORA_BACKGROUND_DEFAULT, &universe, NULL));
  bayora_catalog_free(catalog);
  CHECK(bayora_options_init(&options, sizeof options, NULL));
  options.seed = 7;

  for (options.method = 0; options.method <= BAYORA_METHOD_SELECT; options.method++) {
    bayora_table *table;
    bayora_column terms, values;
    CHECK(bayora_enrich(universe, &study, &options, &table, NULL));
    CHECK(bayora_table_column(table, "term", &terms, NULL));
    CHECK(bayora_table_column(table, scores[options.method], &values, NULL));
    for (size_t row = 0; row < terms.rows; row++) {
      const bayora_text term = bayora_column_text(&terms, row);
      printf("%s %.*s %.17g\n", methods[options.method], (int)term.length, term.data, values.reals[row]);
    }
    bayora_table_free(table);
  }
  bayora_universe_free(universe);
  return 0;
}
