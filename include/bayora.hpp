// Bayora for C++17: owning handles, exceptions and rows over bayora.h, whose rules on threads hold here too.
// MIT OR Apache-2.0.
#ifndef BAYORA_HPP
#define BAYORA_HPP

#include <bayora.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace bayora {

/// What every failure throws.
class Error : public std::runtime_error {
 public:
  Error(bayora_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  explicit Error(const bayora_error* error) : Error(bayora_error_status(error), bayora_error_message(error)) {}
  bayora_status status() const noexcept { return status_; }

 private:
  bayora_status status_;
};

namespace detail {

/// Calls a function of the C interface with an error as its last argument, and throws that.
template <typename Function, typename... Arguments>
void call(Function function, Arguments... arguments) {
  bayora_error* error = nullptr;
  if (function(arguments..., &error) != BAYORA_OK) {
    const std::unique_ptr<bayora_error, void (*)(bayora_error*)> owner(error, bayora_error_free);
    throw Error(error);
  }
}

/// The same for a function that has one output, which it returns.
template <typename Output, typename Function, typename... Arguments>
Output get(Function function, Arguments... arguments) {
  Output output{};
  call(function, arguments..., &output);
  return output;
}

inline std::string_view view(bayora_text text) { return {text.data, text.length}; }

}  // namespace detail

/// Strings in the form that the C interface takes. Copies share them, and they last as long as any copy.
class Strings {
 public:
  Strings(std::vector<std::string> strings) {
    auto content = std::make_shared<Content>(Content{std::move(strings), {}});
    content->pointers.reserve(content->strings.size() + 1);
    for (const std::string& string : content->strings) content->pointers.push_back(string.c_str());
    content_ = std::move(content);
  }
  Strings(std::initializer_list<const char*> strings)
      : Strings(std::vector<std::string>(strings.begin(), strings.end())) {}

  std::size_t size() const { return content_->pointers.size(); }
  /// A temporary would be gone before the struct that points to it is used.
  operator bayora_strings() const& { return {content_->pointers.data(), size()}; }
  operator bayora_strings() const&& = delete;

 private:
  struct Content {
    std::vector<std::string> strings;
    std::vector<const char*> pointers;
  };
  std::shared_ptr<const Content> content_;
};

/// A gene list, as ids or as a catalog's numbers.
class Genes {
 public:
  Genes(std::vector<std::string> ids) : genes_(Strings(std::move(ids))) {}
  Genes(std::initializer_list<const char*> ids) : genes_(Strings(ids)) {}
  Genes(std::vector<std::uint32_t> indices) : genes_(std::move(indices)) {}

  bayora_genes c() const {
    if (const auto* indices = std::get_if<1>(&genes_)) return {nullptr, indices->data(), indices->size()};
    const bayora_strings ids = std::get<0>(genes_);
    return {ids.items, nullptr, ids.count};
  }

 private:
  std::variant<Strings, std::vector<std::uint32_t>> genes_;
};

/// bayora_options at their defaults.
struct Options : bayora_options {
  Options(bayora_method chosen = BAYORA_METHOD_FISHER) : bayora_options() {
    detail::call(bayora_options_init, static_cast<bayora_options*>(this), sizeof(bayora_options));
    method = chosen;
  }
};

/// bayora_catalog_options at their defaults.
struct CatalogOptions : bayora_catalog_options {
  CatalogOptions() : bayora_catalog_options() { size = sizeof(bayora_catalog_options); }
};

/// An empty bayora_arrays.
struct Arrays : bayora_arrays {
  Arrays() : bayora_arrays() { size = sizeof(bayora_arrays); }
};

/// Set `options.cancel = token.c()`, and trip it from any thread.
class CancelToken {
 public:
  void trip() const noexcept { bayora_cancel_trip(c()); }
  const bayora_cancel* c() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<bayora_cancel> handle_{bayora_cancel_new(), bayora_cancel_free};
};

/// One row of a table. It and the strings that it returns last as long as the table.
class Row {
 public:
  Row(const bayora_table* table, std::size_t index) : table_(table), index_(index) {}

  std::size_t index() const { return index_; }
  bool is_missing(const char* name) const {
    const auto found = detail::get<bayora_column>(bayora_table_column, table_, name);
    return found.missing != nullptr && found.missing[index_] != 0;
  }
  double real(const char* name) const { return column(name, BAYORA_TYPE_REAL).reals[index_]; }
  std::int64_t integer(const char* name) const { return column(name, BAYORA_TYPE_INTEGER).integers[index_]; }
  bool boolean(const char* name) const { return column(name, BAYORA_TYPE_BOOLEAN).booleans[index_] != 0; }
  std::string_view text(const char* name) const {
    const bayora_column found = column(name, BAYORA_TYPE_TEXT);
    return detail::view(bayora_column_text(&found, index_));
  }
  std::vector<std::string_view> list(const char* name) const {
    const bayora_column found = column(name, BAYORA_TYPE_TEXT_LIST);
    std::vector<std::string_view> items;
    for (std::size_t item = found.list_offsets[index_]; item < found.list_offsets[index_ + 1]; ++item) {
      items.push_back(detail::view(bayora_column_text(&found, item)));
    }
    return items;
  }

 private:
  bayora_column column(const char* name, bayora_type kind) const {
    const auto found = detail::get<bayora_column>(bayora_table_column, table_, name);
    if (found.kind != kind) throw Error(BAYORA_INVALID_ARGUMENT, std::string("column ") + name + " has another type");
    return found;
  }

  const bayora_table* table_;
  std::size_t index_;
};

/// A result, or an account of ids. Copies share it.
class Table {
 public:
  struct iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = Row;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Row;

    Row operator*() const { return {table, index}; }
    iterator& operator++() { return ++index, *this; }
    iterator operator++(int) { return {table, index++}; }
    bool operator==(const iterator& other) const { return index == other.index; }
    bool operator!=(const iterator& other) const { return index != other.index; }

    const bayora_table* table;
    std::size_t index;
  };

  /// Takes ownership.
  explicit Table(bayora_table* table) : handle_(table, bayora_table_free) {}

  std::size_t size() const { return bayora_table_row_count(c()); }
  iterator begin() const { return {c(), 0}; }
  iterator end() const { return {c(), size()}; }
  Row operator[](std::size_t row) const {
    if (row >= size()) throw Error(BAYORA_INVALID_ARGUMENT, "there is no row " + std::to_string(row));
    return {c(), row};
  }

  std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    for (bayora_text name; (name = bayora_table_column_name(c(), names.size())).length > 0;) {
      names.emplace_back(detail::view(name));
    }
    return names;
  }
  /// A whole column, which is the quick way through many rows.
  bayora_column column(const char* name) const { return detail::get<bayora_column>(bayora_table_column, c(), name); }

  std::string summary() const {
    return std::string(detail::view(detail::get<bayora_text>(bayora_table_summary, c(), 0)));
  }
  std::string summary_json() const {
    return std::string(detail::view(detail::get<bayora_text>(bayora_table_summary, c(), 1)));
  }
  bool reached_cap() const { return bayora_table_reached_cap(c()) != 0; }
  /// What became of each id: the columns `source`, `id`, `fate` and `used`.
  Table account() const { return Table(detail::get<bayora_table*>(bayora_table_account, c())); }
  const bayora_table* c() const { return handle_.get(); }

 private:
  std::shared_ptr<bayora_table> handle_;
};

/// Genes, terms, and which genes belong to which terms. Copies share it.
class Catalog {
 public:
  /// A built-in or pulled catalog.
  explicit Catalog(const std::string& name = "human") : Catalog(named(name.c_str())) {}
  explicit Catalog(const bayora_catalog_options& options)
      : handle_(detail::get<bayora_catalog*>(bayora_catalog_load, &options), bayora_catalog_free) {}
  explicit Catalog(const bayora_arrays& arrays)
      : handle_(detail::get<bayora_catalog*>(bayora_catalog_from_arrays, &arrays), bayora_catalog_free) {}

  static Catalog from_files(const std::string& annotations, const std::optional<std::string>& ontology = std::nullopt) {
    CatalogOptions options;
    options.annotations.path = annotations.c_str();
    options.ontology.path = ontology ? ontology->c_str() : nullptr;
    return Catalog(options);
  }

  std::string_view name() const { return detail::view(info().name); }
  std::string_view release() const { return detail::view(info().release); }
  std::string_view hash() const { return detail::view(info().hash); }
  std::size_t term_count() const { return info().term_count; }
  std::size_t gene_count() const { return info().gene_count; }
  std::string_view term_id(std::size_t term) const { return detail::view(label(bayora_catalog_term, term).id); }
  std::string_view term_name(std::size_t term) const { return detail::view(label(bayora_catalog_term, term).name); }
  std::string_view gene_id(std::size_t gene) const { return detail::view(label(bayora_catalog_gene, gene).id); }
  std::string_view gene_symbol(std::size_t gene) const { return detail::view(label(bayora_catalog_gene, gene).name); }

  /// The number of each id's gene, or BAYORA_NO_GENE.
  std::vector<std::uint32_t> find_genes(const Strings& ids) const {
    std::vector<std::uint32_t> indices(ids.size());
    detail::call(bayora_catalog_find_genes, c(), bayora_strings(ids), indices.data());
    return indices;
  }

  /// The similarity of each of `rows` to each of `columns`, row after row.
  std::vector<double> similarity(const Strings& rows, const Strings& columns,
                                 bayora_measure measure = BAYORA_MEASURE_DEFAULT) const {
    std::vector<double> matrix(rows.size() * columns.size());
    detail::call(bayora_similarity, c(), bayora_strings(rows), bayora_strings(columns), measure, nullptr, matrix.data(),
                 matrix.size());
    return matrix;
  }

  const bayora_catalog* c() const { return handle_.get(); }

 private:
  static CatalogOptions named(const char* name) {
    CatalogOptions options;
    options.name = name;
    return options;
  }
  bayora_catalog_info info() const { return detail::get<bayora_catalog_info>(bayora_catalog_describe, c()); }
  bayora_label label(decltype(bayora_catalog_term)* function, std::size_t index) const {
    return detail::get<bayora_label>(function, c(), index);
  }

  std::shared_ptr<bayora_catalog> handle_;
};

/// A catalog cut to the genes that were measured, or else to all annotated genes. Copies share it.
class Universe {
 public:
  /// An empty `namespace_name` means all.
  explicit Universe(const Catalog& catalog, const std::optional<Genes>& measured = std::nullopt,
                    const std::string& namespace_name = "", bayora_background background = BAYORA_BACKGROUND_DEFAULT) {
    const bayora_genes genes = measured ? measured->c() : bayora_genes{};
    const char* name = namespace_name.empty() ? nullptr : namespace_name.c_str();
    handle_.reset(
        detail::get<bayora_universe*>(bayora_universe_new, catalog.c(), measured ? &genes : nullptr, name, background),
        bayora_universe_free);
  }

  Table enrich(const Genes& genes, const bayora_options& options = Options()) const {
    const bayora_genes list = genes.c();
    return Table(detail::get<bayora_table*>(bayora_enrich, c(), &list, &options));
  }

  /// Analyses lists side by side. In their order and on this thread, it calls `on_table(index, Table)`, or for a list
  /// that cannot be used `on_error(index, const Error&)`. Either may throw to stop.
  template <typename OnTable, typename OnError>
  void enrich_many(const std::vector<Genes>& lists, const bayora_options& options, OnTable on_table,
                   OnError on_error) const {
    struct Context {
      OnTable& on_table;
      OnError& on_error;
      std::exception_ptr thrown;
    } context{on_table, on_error, nullptr};
    const bayora_list_callback callback = [](void* erased, std::size_t index, bayora_table* table,
                                             const bayora_error* error) {
      Context& self = *static_cast<Context*>(erased);
      try {
        table != nullptr ? void(self.on_table(index, Table(table))) : void(self.on_error(index, Error(error)));
      } catch (...) {
        self.thrown = std::current_exception();
      }
      return self.thrown ? 1 : 0;
    };
    std::vector<bayora_genes> genes;
    genes.reserve(lists.size());
    for (const Genes& list : lists) genes.push_back(list.c());
    try {
      detail::call(bayora_enrich_many, c(), genes.data(), genes.size(), &options, callback, &context);
    } catch (const Error&) {
      std::rethrow_exception(context.thrown ? context.thrown : std::current_exception());
    }
  }

  const bayora_universe* c() const { return handle_.get(); }

 private:
  std::shared_ptr<bayora_universe> handle_;
};

/// A run of the B-value or of select that advances only when asked to.
class Sampler {
 public:
  Sampler(const Universe& universe, const Genes& genes, const bayora_options& options) {
    const bayora_genes list = genes.c();
    handle_.reset(detail::get<bayora_sampler*>(bayora_sampler_new, universe.c(), &list, &options));
    for (std::size_t index = 0; index < layout(0).namespaces; ++index) layouts_.push_back(layout(index));
    std::size_t room = 1 << 16;
    for (const bayora_layout& each : layouts_) room += each.chains * each.parameters;
    values_.resize(room);
  }

  /// Moves to the next batch of draws, which may be empty, and returns false once the run is over.
  bool next() {
    batch_ = detail::get<bayora_batch>(bayora_sampler_next, handle_.get(), values_.data(), values_.size());
    return batch_.done == 0;
  }
  /// The number of draws in the batch, and the diagnostics.
  const bayora_batch& batch() const { return batch_; }
  /// The shape of the batch's draws.
  const bayora_layout& layout() const { return layouts_[batch_.namespace_index]; }
  std::string parameter_name(std::size_t parameter) const {
    return std::string(detail::view(
        detail::get<bayora_text>(bayora_sampler_parameter, handle_.get(), batch_.namespace_index, parameter)));
  }
  double value(std::size_t draw, std::size_t chain, std::size_t parameter) const {
    return values_.at((draw * layout().chains + chain) * layout().parameters + parameter);
  }
  /// For select, the catalog's numbers of the active terms.
  std::vector<std::uint32_t> active_terms(std::size_t draw, std::size_t chain) const {
    if (batch_.active_offsets == nullptr || draw >= batch_.draws || chain >= layout().chains) return {};
    const std::size_t* ends = batch_.active_offsets + draw * layout().chains + chain;
    return {batch_.active_terms + ends[0], batch_.active_terms + ends[1]};
  }

  /// Runs what is left. The sampler is of no further use.
  Table finish() {
    batch_.draws = 0;
    return Table(detail::get<bayora_table*>(bayora_sampler_finish, handle_.get()));
  }

 private:
  bayora_layout layout(std::size_t index) const {
    return detail::get<bayora_layout>(bayora_sampler_layout, handle_.get(), index);
  }

  std::unique_ptr<bayora_sampler, void (*)(bayora_sampler*)> handle_{nullptr, bayora_sampler_free};
  std::vector<bayora_layout> layouts_;
  std::vector<double> values_;
  bayora_batch batch_{};
};

/// Fisher's exact test of each table.
inline std::vector<bayora_fisher_result> fisher_test(const std::vector<bayora_counts>& tables,
                                                     bayora_alternative alternative = BAYORA_ALTERNATIVE_GREATER,
                                                     double level = 0.95) {
  std::vector<bayora_fisher_result> results(tables.size());
  detail::call(bayora_fisher_test, tables.data(), tables.size(), alternative, level, results.data());
  return results;
}

}  // namespace bayora

#endif
