// Names what each cluster's marker genes have in common.
#include <bayora.hpp>
#include <iostream>

int main() try {
  const bayora::Universe universe(bayora::Catalog("human"), std::nullopt, "bp");
  const std::vector<bayora::Genes> clusters = {
      {"CD3D", "CD3E", "CD3G", "LCK", "ZAP70", "LAT"},
      {"HBA1", "HBA2", "HBB", "ALAS2", "SLC4A1"},
      {"AT1G01010", "AT1G01020", "AT1G01030"},
  };
  bayora::Options options;
  options.top = 3;

  universe.enrich_many(
      clusters, options,
      [](std::size_t cluster, const bayora::Table& table) {
        for (const bayora::Row row : table) {
          std::cout << cluster << '\t' << row.text("name") << '\t' << row.real("p_adjusted") << '\n';
        }
      },
      [](std::size_t cluster, const bayora::Error& error) { std::cout << cluster << '\t' << error.what() << '\n'; });
} catch (const bayora::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
