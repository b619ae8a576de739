/* Pulls the draws of the B-value sampler into a buffer, and averages sigma over them. */
#include <bayora.h>
#include <stdio.h>
#include <stdlib.h>

static bayora_error *error;

static void check(bayora_status status) {
  if (status != BAYORA_OK) {
    fprintf(stderr, "error: %s\n", bayora_error_message(error));
    exit(1);
  }
}

int main(void) {
  const char *ids[] = {"CDK1", "CCNB1", "PLK1", "AURKB", "BUB1", "CDC20", "KIF11", "TOP2A", "NDC80", "CENPE"};
  const bayora_genes genes = {ids, NULL, sizeof ids / sizeof *ids};
  bayora_catalog *catalog;
  bayora_universe *universe;
  bayora_options options;
  bayora_sampler *sampler;
  bayora_layout layout;

  check(bayora_catalog_load(NULL, &catalog, &error));
  check(bayora_universe_new(catalog, NULL, "cc", BAYORA_BACKGROUND_DEFAULT, &universe, &error));
  check(bayora_options_init(&options, sizeof options, &error));
  options.method = BAYORA_METHOD_B_VALUE;
  check(bayora_sampler_new(universe, &genes, &options, &sampler, &error));
  check(bayora_sampler_layout(sampler, 0, &layout, &error));

  static double values[1 << 16];
  double sum = 0, count = 0;
  bayora_batch batch;
  do {
    check(bayora_sampler_next(sampler, values, sizeof values / sizeof *values, &batch, &error));
    for (size_t vector = 0; vector < batch.draws * layout.chains; vector++, count++) {
      sum += values[vector * layout.parameters]; /* Sigma comes first. */
    }
  } while (!batch.done);
  printf("sigma %.3f from %.0f draws, largest R-hat %.3f\n", sum / count, count, batch.largest_rhat);

  bayora_sampler_free(sampler);
  bayora_universe_free(universe);
  bayora_catalog_free(catalog);
  return 0;
}
