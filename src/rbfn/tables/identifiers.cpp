#include "rbfn/tables/identifiers.hpp"

#include <algorithm>
#include <cctype>

#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

/// The last word of "sample_id", "Sample No" or "sampleID", and what stands before it, as keys.
struct SplitName {
  std::string start;
  std::string last_word;
};

SplitName split_name(std::string_view name) {
  constexpr std::string_view kBreaks = " _.-:";
  name = name.substr(0, name.find_last_not_of(kBreaks) + 1);
  std::size_t cut = name.ends_with('#') ? name.size() - 1 : name.find_last_of(kBreaks) + 1;
  for (std::size_t at = cut + 1; at < name.size(); ++at) {
    if (std::islower(static_cast<unsigned char>(name[at - 1])) != 0 &&
        std::isupper(static_cast<unsigned char>(name[at])) != 0) {
      cut = at;
    }
  }
  const std::string_view start = name.substr(0, cut);
  return {text_key(start.substr(0, start.find_last_not_of(kBreaks) + 1)),
          text_key(name.substr(cut))};
}

bool is_named_as_key(const Column& column) {
  return is_among(split_name(column.name).last_word,
                  {"id", "uid", "identifier", "rowid", "rownames"}) ||
         text_key(column.name).starts_with("unnamed: 0");
}

bool is_thing_counted(std::string_view word) {
  return is_among(word,
                  {"row",     "line",    "obs",         "observation", "sample", "case",  "record",
                   "subject", "patient", "participant", "specimen",    "run",    "trial", "serial",
                   "seq",     "item",    "entry",       "test",        "s",      "sr",    "sl"});
}

/// "Sample", "No." and "run number", but not "Reynolds number" or "heat index". Even these may name
/// a measurement, so the values must count upwards too.
bool is_named_as_counter(const Column& column) {
  const auto [start, last] = split_name(column.name);
  if (is_among(last, {"#", "no", "nr", "n°", "num", "number", "index", "idx", "rownum"})) {
    return start.empty() || is_thing_counted(start);
  }
  return start.empty() && last.size() > 2 && is_thing_counted(last);
}

}  // namespace

Identifier is_identifier(const Table& table, std::size_t column) {
  const Column& values = table.columns[column];
  const Index filled = table.rows - values.missing;
  if (!values.problem.empty()) {
    return is_named_as_key(values) ? Identifier::yes : Identifier::no;
  }
  if (values.type == ColumnType::text) {
    return 10 * std::ssize(values.labels) > 9 * filled ? Identifier::yes : Identifier::no;
  }
  if (values.type != ColumnType::number || !values.whole_numbers || values.least < 0) {
    return Identifier::no;
  }
  const bool spans_the_rows = values.greatest - values.least + 1 == static_cast<double>(filled);
  const bool counts_rows = spans_the_rows && values.increasing && values.least <= 1;
  // R and pandas write row names under an empty header.
  const bool is_row_names = table.has_header && !values.named && column == 0;
  const bool is_counter = is_named_as_counter(values) &&
                          (counts_rows || (column == 0 && (values.increasing || spans_the_rows)));
  if (is_named_as_key(values) || is_row_names || is_counter) {
    return Identifier::yes;
  }
  constexpr double kLongCode = 10'000;
  const bool is_code = !values.named && column == 0 && values.least >= kLongCode;
  return counts_rows || is_code ? Identifier::perhaps : Identifier::no;
}

}  // namespace rbfn::internal
