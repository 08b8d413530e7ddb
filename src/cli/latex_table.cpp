#include "cli/latex_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

constexpr std::size_t kRowsOnPage = 40;
/// In \small type of a 10-point article, with a little to spare.
constexpr double kLettersPerInch = 14.5;
constexpr std::size_t kLettersBetweenColumns = 3;
/// Longer text is set as a paragraph.
constexpr std::size_t kLongestLine = 22;

/// What pdfLaTeX would obey, misprint or not know.
constexpr auto kSpecials =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"\\", "\\textbackslash{}"},
                                                                  {"{", "\\{"},
                                                                  {"}", "\\}"},
                                                                  {"$", "\\$"},
                                                                  {"&", "\\&"},
                                                                  {"#", "\\#"},
                                                                  {"%", "\\%"},
                                                                  {"_", "\\_"},
                                                                  {"^", "\\textasciicircum{}"},
                                                                  {"~", "\\textasciitilde{}"},
                                                                  {"<", "\\textless{}"},
                                                                  {">", "\\textgreater{}"},
                                                                  {"|", "\\textbar{}"},
                                                                  {"[", "{[}"},
                                                                  {"*", "{*}"},
                                                                  {"--", "-{}-"},
                                                                  {"−", "$-$"},
                                                                  {"≤", "$\\le$"},
                                                                  {"≥", "$\\ge$"},
                                                                  {"α", "$\\alpha$"},
                                                                  {"β", "$\\beta$"},
                                                                  {"γ", "$\\gamma$"},
                                                                  {"δ", "$\\delta$"},
                                                                  {"Δ", "$\\Delta$"},
                                                                  {"ε", "$\\varepsilon$"},
                                                                  {"θ", "$\\theta$"},
                                                                  {"κ", "$\\kappa$"},
                                                                  {"λ", "$\\lambda$"},
                                                                  {"μ", "$\\mu$"},
                                                                  {"π", "$\\pi$"},
                                                                  {"ρ", "$\\rho$"},
                                                                  {"σ", "$\\sigma$"},
                                                                  {"τ", "$\\tau$"},
                                                                  {"φ", "$\\varphi$"},
                                                                  {"Ω", "$\\Omega$"}});

std::string escaped(std::string_view text) {
  std::string latex;
  while (!text.empty()) {
    const auto* const special = std::ranges::find_if(
        kSpecials, [&](const auto& one) { return text.starts_with(one.first); });
    latex += special == kSpecials.end() ? text.substr(0, 1) : special->second;
    text.remove_prefix(special == kSpecials.end() ? 1 : special->first.size());
  }
  return latex;
}

std::optional<double> number_in(const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  // A leading 0 marks a code, such as 007.
  const bool is_code = text.size() > 1 && text[0] == '0' && std::isdigit(text[1]) != 0;
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value) &&
                 !is_code
             ? std::optional(value)
             : std::nullopt;
}

struct SetCell {
  std::string latex;
  std::size_t letters = 0;
};

SetCell set_number(const std::string& text, double value, int digits) {
  if (value == 0 || text.find_first_of(".eE") == std::string::npos) {
    return {fmt::format("${}$", value == 0 ? "0" : text), text.size()};
  }
  const std::string scientific = fmt::format("{:.{}e}", value, digits - 1);
  const std::string mantissa = scientific.substr(0, scientific.find('e'));
  const int exponent = std::stoi(scientific.substr(mantissa.size() + 1));
  if (exponent < -3 || exponent > 5) {
    return {fmt::format("${}{{\\times}}10^{{{}}}$", mantissa, exponent), mantissa.size() + 7};
  }
  const std::string fixed = fmt::format("{:.{}f}", value, std::max(0, digits - 1 - exponent));
  return {fmt::format("${}$", fixed), fixed.size()};
}

/// The header is the first cell.
struct SetColumn {
  std::vector<std::string> cells;
  std::string alignment = "r";
  std::size_t letters = 0;

  SetColumn(const TextColumn& column, int digits) {
    const bool is_numeric = std::ranges::all_of(column.cells, [](const std::string& text) {
      return text.empty() || text == "inf" || number_in(text);
    });
    const auto add = [&](SetCell cell) {
      cells.push_back(std::move(cell.latex));
      letters = std::max(letters, cell.letters);
    };
    const auto set_text = [](const std::string& text) {
      return SetCell{escaped(without_controls(text)), text.size()};
    };
    std::string name = column.name;
    std::ranges::replace(name, '_', ' ');
    add(set_text(name));
    for (const std::string& text : column.cells) {
      const std::optional<double> value = is_numeric ? number_in(text) : std::nullopt;
      add(text.empty() ? SetCell{"--", 1}
          : value      ? set_number(text, *value, digits)
                       : set_text(text));
    }
    if (letters > kLongestLine) {
      letters = kLongestLine;
      alignment = fmt::format("p{{{:.1f}in}}", kLongestLine / kLettersPerInch);
    } else if (!is_numeric) {
      alignment = "l";
    }
  }
};

std::string tabular(const std::vector<const SetColumn*>& columns, std::size_t first,
                    std::size_t end) {
  std::string latex = "\\begin{tabular}{@{}";
  for (const SetColumn* column : columns) {
    latex += column->alignment;
  }
  const auto add_row = [&](std::size_t row) {
    for (const SetColumn* column : columns) {
      latex += column->cells[row];
      latex += column == columns.back() ? " \\\\\n" : " & ";
    }
  };
  latex += "@{}}\n\\toprule\n";
  add_row(0);
  latex += "\\midrule\n";
  for (std::size_t row = first; row < end; ++row) {
    add_row(row);
  }
  return latex + "\\bottomrule\n\\end{tabular}";
}

}  // namespace

std::string latex_table(const std::vector<TextColumn>& columns, int digits, double inches) {
  std::vector<SetColumn> all;
  std::ranges::transform(columns, std::back_inserter(all),
                         [&](const TextColumn& column) { return SetColumn(column, digits); });
  // Each part repeats the first column, which names the rows.
  std::vector<std::vector<const SetColumn*>> parts{{&all.front()}};
  std::size_t letters = all.front().letters;
  for (const SetColumn& column : std::span(all).subspan(1)) {
    letters += kLettersBetweenColumns + column.letters;
    if (static_cast<double>(letters) > inches * kLettersPerInch && parts.back().size() > 1) {
      parts.push_back({&all.front()});
      letters = all.front().letters + kLettersBetweenColumns + column.letters;
    }
    parts.back().push_back(&column);
  }
  std::vector<std::string> tabulars;
  const std::size_t rows = all.front().cells.size();
  for (std::size_t first = 1; first < rows; first += kRowsOnPage) {
    for (const auto& part : parts) {
      tabulars.push_back(tabular(part, first, std::min(rows, first + kRowsOnPage)));
    }
  }
  return fmt::format("% Needs \\usepackage{{booktabs}}.\n{{\\small\\noindent\n{}\\par}}\n",
                     fmt::join(tabulars, "\\par\\medskip\\noindent\n"));
}

}  // namespace rbfn::cli
