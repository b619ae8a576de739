/* Prints the terms that are enriched in a gene list, against the genes that were measured.
 *
 *   cc enrich.c $(pkg-config --cflags --libs bayora) -o enrich && ./enrich prostate.txt measured.txt */
#include <bayora.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_GENES = 100000, LONGEST_ID = 63 };

typedef struct {
  char text[MOST_GENES][LONGEST_ID + 1];
  const char *ids[MOST_GENES];
} id_buffer;

static bayora_genes read_genes(const char *path, id_buffer *buffer) {
  bayora_genes genes = {buffer->ids, NULL, 0};
  FILE *file = fopen(path, "r");
  if (file == NULL) {
    perror(path);
    exit(1);
  }
  while (genes.count < MOST_GENES && fscanf(file, "%63s", buffer->text[genes.count]) == 1) {
    buffer->ids[genes.count] = buffer->text[genes.count];
    genes.count++;
  }
  fclose(file);
  return genes;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s GENES UNIVERSE\n", argv[0]);
    return 2;
  }
  static id_buffer study_buffer, measured_buffer;
  const bayora_genes study = read_genes(argv[1], &study_buffer), measured = read_genes(argv[2], &measured_buffer);

  bayora_error *error = NULL;
  bayora_catalog *catalog = NULL;
  bayora_universe *universe = NULL;
  bayora_table *table = NULL;
  bayora_options options;
  bayora_column terms, names, adjusted;

  bayora_options_init(&options, sizeof options, NULL);
  options.significant_only = 1;
  const int failed =
      bayora_catalog_load(NULL, &catalog, &error) ||
      bayora_universe_new(catalog, &measured, NULL, BAYORA_BACKGROUND_DEFAULT, &universe, &error) ||
      bayora_enrich(universe, &study, &options, &table, &error) || bayora_table_column(table, "term", &terms, &error) ||
      bayora_table_column(table, "name", &names, &error) || bayora_table_column(table, "p_adjusted", &adjusted, &error);
  if (failed) {
    fprintf(stderr, "error: %s\n", bayora_error_message(error));
  } else {
    for (size_t row = 0; row < terms.rows; row++) {
      const bayora_text term = bayora_column_text(&terms, row), name = bayora_column_text(&names, row);
      printf("%.*s\t%.17g\t%.*s\n", (int)term.length, term.data, adjusted.reals[row], (int)name.length, name.data);
    }
  }
  bayora_table_free(table);
  bayora_universe_free(universe);
  bayora_catalog_free(catalog);
  bayora_error_free(error);
  return failed;
}
