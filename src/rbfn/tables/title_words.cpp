#include "rbfn/tables/title_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

bool is_one_of(std::string_view word, std::string_view words) {
  return fmt::format(" {} ", words).contains(fmt::format(" {} ", word));
}

bool is_unit(const std::string& cell) {
  constexpr std::string_view kUnits =
      "s ms min h hr d day days yr year years m cm mm km ft in g mg kg t l ml k c f degc degf deg "
      "rad "
      "pa hpa kpa mpa bar psi n kn j kj w kw mw v mv a ma hz khz ohm mol ppm ppb db nt rpm usd eur "
      "count counts percent sec seconds hours meters metres degrees none int float double string";
  return cell.find_first_of("([/%^-") != std::string::npos || cell.starts_with("°") ||
         cell.starts_with("µ") || is_one_of(text_key(cell), kUnits);
}

}  // namespace

bool reads_as_prose(std::span<const std::string> words) {
  const bool starts_a_sentence = std::isupper(static_cast<unsigned char>(words[0].c_str()[0])) != 0;
  for (std::size_t at = 1; at + 1 < words.size(); ++at) {
    // The second list also has names of columns, as in "id from to".
    if (is_one_of(words[at], "the of and for with by is are was were") ||
        (starts_a_sentence && is_one_of(words[at], "in at on from to near")) ||
        words[at].ends_with(':')) {
      return true;
    }
  }
  return words[0].ends_with(':') && !words.back().ends_with(':');
}

bool reads_as_units(std::span<const std::string> cells) {
  const auto empty = std::ranges::count(cells, "");
  return 2 * std::ranges::count_if(cells, is_unit) >= std::ssize(cells) - empty;
}

}  // namespace rbfn::internal
