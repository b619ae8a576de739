// Prints every method's score for each term, after checking the rest of bayora.hpp: methods GENES UNIVERSE.
#include <bayora.hpp>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <fstream>

namespace {

std::vector<std::string> read(const char* path) {
  std::ifstream file(path);
  return {std::istream_iterator<std::string>(file), {}};
}

template <typename Action>
bayora_status status_of(Action action) try {
  action();
  return BAYORA_OK;
} catch (const bayora::Error& error) {
  return error.status();
}

void check_the_rest(const bayora::Catalog& catalog, const bayora::Universe& universe) {
  const bayora::Table table = universe.enrich({"CDK1", "CCNB1", "nothing"});
  assert(table[0].list("genes") == (std::vector<std::string_view>{"CDK1", "CCNB1"}));
  assert(table[0].integer("count") == 2 && table[0].boolean("significant") && !table[0].is_missing("p_value"));
  assert(table.column_names().size() == 16 && table.summary_json().front() == '{' && !table.reached_cap());
  const bayora::Table account = table.account();
  assert(account[2].text("fate") == "unknown");
  assert(status_of([&] { table[0].real("term"); }) == BAYORA_INVALID_ARGUMENT);
  assert(status_of([&] { universe.enrich({"nothing"}); }) == BAYORA_NO_MATCH);
  assert(status_of([] { bayora::Catalog::from_files("missing.gmt"); }) == BAYORA_UNREADABLE);
  assert(catalog.gene_symbol(catalog.find_genes({"983"}).at(0)) == "CDK1" && catalog.release() == "2022-07-01");
  assert(catalog.similarity({"GO:0007049"}, {"GO:0007049", "GO:0000278"}).at(0) == 1);
  assert(std::abs(bayora::fisher_test({{9, 6, 3, 14}}).at(0).p_value - 0.01698667) < 1e-8);

  const auto stop = [](std::size_t, const auto&) { throw bayora::Error(BAYORA_LIMIT, "the caller's own"); };
  assert(status_of([&] { universe.enrich_many({{"CDK1"}, {"PLK1"}}, bayora::Options(), stop, stop); }) == BAYORA_LIMIT);

  bayora::Options options(BAYORA_METHOD_SELECT);
  options.iterations = 50;
  bayora::Sampler sampler(universe, {"CDK1", "CCNB1", "CCNB2"}, options);
  std::size_t draws = 0;
  while (sampler.next()) {
    for (std::size_t draw = 0; draw < sampler.batch().draws; ++draw, ++draws) {
      assert(static_cast<double>(sampler.active_terms(draw, 3).size()) == sampler.value(draw, 3, 0));
    }
  }
  assert(draws == 50 && sampler.parameter_name(0) == "active_terms" && sampler.finish().size() == table.size());

  const bayora::CancelToken token;
  options.cancel = token.c();
  token.trip();
  assert(status_of([&] { universe.enrich({"CDK1"}, options); }) == BAYORA_CANCELLED);
}

}  // namespace

int main(int, char** argv) {
  const char* methods[] = {"fisher", "elim", "weight01", "parent-child", "b-value", "select"};
  const char* scores[] = {"p_adjusted", "p_elim", "p_weight01", "p_parent_child", "b_value", "posterior"};
  const bayora::Catalog catalog;
  const bayora::Universe universe(catalog, read(argv[2]), "cc");
  check_the_rest(catalog, universe);
  bayora::Options options;
  options.seed = 7;
  for (options.method = 0; options.method <= BAYORA_METHOD_SELECT; ++options.method) {
    for (const bayora::Row row : universe.enrich(read(argv[1]), options)) {
      std::printf("%s %s %.17g\n", methods[options.method], std::string(row.text("term")).c_str(),
                  row.real(scores[options.method]));
    }
  }
}
