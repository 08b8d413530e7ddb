#include "study/sweep_results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "plot/figures.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/tables/text.hpp"
#include "study/cases.hpp"

namespace rbfn::study {
namespace {

constexpr Index kMostDrawnSweeps = 12;
constexpr Index kMostDrawnSeeds = 100;
constexpr Index kMostListedSeeds = 50;

/// Of the values that are defined.
double median_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? kUndefined : quantile(values, 0.5);
}

/// One rule over all seeds.
struct RuleSummary {
  Index improved = 0;
  double lambda = 0;
  double mse = 0;
  double over_zero = 0;
  double over_best = 0;

  RuleSummary(const Sweep& sweep, Rule rule) {
    std::array<std::vector<double>, 4> each;
    for (Index seed = 0; seed < std::ssize(sweep.records); ++seed) {
      const Outcome outcome = sweep.outcome(seed, rule);
      improved += outcome.improves ? 1 : 0;
      each[0].push_back(outcome.lambda);
      each[1].push_back(outcome.mse);
      each[2].push_back(outcome.mse / sweep.mse_at_zero(seed));
      each[3].push_back(outcome.mse / sweep.outcome(seed, Rule::best).mse);
    }
    lambda = median_of(each[0]);
    mse = median_of(each[1]);
    over_zero = median_of(each[2]);
    over_best = median_of(each[3]);
  }
};

std::string shown(double value) { return std::isnan(value) ? "-" : fmt::format("{:.4g}", value); }

std::string seeds_text(const Sweep& sweep, const reference::Seeds& seeds) {
  std::vector<std::uint32_t> improving;
  Index unsolved = 0;
  std::string table = fmt::format("{:>6}{:>13}{:>13}{:>13}{:>10}\n", "seed", "MSE at 0",
                                  "best lambda", "best MSE", "change");
  for (Index seed = 0; seed < seeds.count; ++seed) {
    const Outcome best = sweep.outcome(seed, Rule::best);
    const double change = 100 * (best.mse / sweep.mse_at_zero(seed) - 1);
    unsolved += std::isnan(sweep.mse_at_zero(seed)) ? 1 : 0;
    if (best.improves) {
      improving.push_back(seeds[seed]);
    }
    table += fmt::format("{:>6}{:>13}{:>13}{:>13}{:>10}\n", seeds[seed],
                         shown(sweep.mse_at_zero(seed)), shown(best.lambda), shown(best.mse),
                         std::isnan(change) ? "-" : fmt::format("{:+.3g}%", change));
  }
  std::string text = fmt::format("{} of {} improve with a lambda above 0", improving.size(),
                                 counted(seeds.count, "seed"));
  if (!improving.empty() && std::ssize(improving) <= kMostListedSeeds) {
    text += fmt::format(": {}", fmt::join(improving, ", "));
  }
  if (unsolved > 0) {
    text += fmt::format("\nAt lambda 0, {} had no fit: rounding ruins it, or equal inputs disagree",
                        counted(unsolved, "seed"));
  }
  return text + "\n\n" + (seeds.count <= kMostListedSeeds ? table + '\n' : "");
}

std::string rules_text(const Sweep& sweep) {
  constexpr std::array kTitles{"the test rows", "leave-one-out", "GCV", "the likelihood"};
  std::string text = fmt::format("{:<18}{:>9}{:>15}{:>12}{:>15}\n", "lambda chosen by", "improves",
                                 "median lambda", "median MSE", "over MSE at 0");
  for (const Rule rule : kRules) {
    const RuleSummary summary(sweep, rule);
    text += fmt::format("{:<18}{:>9}{:>15}{:>12}{:>15}\n",
                        kTitles.at(static_cast<std::size_t>(rule)), summary.improved,
                        shown(summary.lambda), shown(summary.mse), shown(summary.over_zero));
  }
  return text;
}

plot::Figure curves_figure(const Sweep& sweep) {
  const Index count = std::min(std::ssize(sweep.records), kMostDrawnSeeds);
  std::vector<plot::Line> lines(count + 1);
  for (Index i = 0; i < sweep.lambdas.size(); ++i) {
    std::vector<double> errors;
    errors.reserve(sweep.records.size());
    for (const SeedRecord& record : sweep.records) {
      errors.push_back(record.mse(i));
    }
    for (Index seed = 0; seed < count; ++seed) {
      lines[seed].points[sweep.lambdas(i)] = errors[seed];
    }
    lines.back().points[sweep.lambdas(i)] = median_of(errors);
  }
  plot::Figure figure = plot::lines_figure(lines, "λ", "test MSE");
  figure.script = "sweep";
  CsvText best;
  best.row("lambda", "mse");
  for (Index seed = 0; seed < count; ++seed) {
    const Outcome outcome = sweep.outcome(seed, Rule::best);
    figure.texts["improves"] += outcome.improves ? '1' : '0';
    best.row(outcome.lambda, outcome.improves ? outcome.mse : kUndefined);
  }
  figure.tables["data2"] = best.str();
  return figure;
}

plot::Figure rules_figure(const Sweep& sweep, const reference::Seeds& seeds) {
  std::vector<plot::Line> lines{{"λ = 0"}, {"best λ"}, {"leave-one-out"}, {"GCV"}, {"likelihood"}};
  for (Index seed = 0; seed < std::min(seeds.count, kMostDrawnSeeds); ++seed) {
    lines[0].points[seeds[seed]] = sweep.mse_at_zero(seed);
    for (const Rule rule : kRules) {
      lines[1 + static_cast<Index>(rule)].points[seeds[seed]] = sweep.outcome(seed, rule).mse;
    }
  }
  plot::Figure figure = plot::lines_figure(lines, "seed", "test MSE");
  figure.numbers["joined"] = 0;
  return figure;
}

}  // namespace

std::vector<std::string> sweep_table_names() {
  return {"sweep.csv", "sweep_seeds.csv", "sweep_rules.csv", "sweep_summary.csv"};
}

Files sweep_tables(const Sweeps& sweeps) {
  const KeyColumns keys = sweeps.all().size() > 1 ? KeyColumns(sweeps.study()) : KeyColumns();
  std::array<CsvText, 4> tables;
  auto& [curves, seeds, rules, summary] = tables;
  keys.header(curves).row("seed", "lambda", "mse");
  keys.header(seeds).row("seed", "mse_at_zero", "best_lambda", "best_mse", "improves");
  keys.header(rules).row("seed", "rule", "lambda", "mse", "improves");
  keys.header(summary).row("rule", "seeds", "improved", "median_lambda", "median_mse",
                           "median_over_zero", "median_over_best");
  for (const Sweep& sweep : sweeps.all()) {
    const auto start = [&](CsvText& csv) -> CsvText& {
      return keys.cells(csv, sweep, sweep.candidate);
    };
    for (Index index = 0; index < sweeps.seeds().count; ++index) {
      const std::uint32_t seed = sweeps.seeds()[index];
      for (Index i = 0; i < sweep.lambdas.size(); ++i) {
        start(curves).row(seed, sweep.lambdas(i), sweep.records[index].mse(i));
      }
      const Outcome best = sweep.outcome(index, Rule::best);
      start(seeds).row(seed, sweep.mse_at_zero(index), best.lambda, best.mse, int{best.improves});
      for (const Rule rule : std::span(kRules).subspan(1)) {
        const Outcome one = sweep.outcome(index, rule);
        start(rules).row(seed, name_of(rule), one.lambda, one.mse, int{one.improves});
      }
    }
    for (const Rule rule : kRules) {
      const RuleSummary all(sweep, rule);
      start(summary).row(name_of(rule), sweeps.seeds().count, all.improved, all.lambda, all.mse,
                         all.over_zero, all.over_best);
    }
  }
  Files files;
  for (std::size_t index = 0; const std::string& name : sweep_table_names()) {
    files[name] = tables.at(index++).str();
  }
  return files;
}

std::vector<std::string> sweep_figure_names(const Sweeps& sweeps) {
  std::vector<std::string> names;
  for (Index index = 0; index < std::min(std::ssize(sweeps.all()), kMostDrawnSweeps); ++index) {
    const std::string number = sweeps.all().size() > 1 ? fmt::format("-{}", index + 1) : "";
    names.insert(names.end(), {"sweep" + number, "sweep_rules" + number});
  }
  return names;
}

NamedFigures sweep_figures(const Sweeps& sweeps) {
  NamedFigures figures;
  const std::vector<std::string> names = sweep_figure_names(sweeps);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Sweep& sweep = sweeps.all()[index / 2];
    plot::Figure figure =
        index % 2 == 0 ? curves_figure(sweep) : rules_figure(sweep, sweeps.seeds());
    if (sweeps.all().size() > 1) {
      figure.texts["title"] = label_of(sweeps.study(), sweep, sweep.candidate);
    }
    figures.emplace_back(names[index], std::move(figure));
  }
  return figures;
}

std::string sweep_text(const Sweeps& sweeps) {
  if (sweeps.all().size() == 1) {
    return seeds_text(sweeps.all().front(), sweeps.seeds()) + rules_text(sweeps.all().front());
  }
  std::vector<std::string> parts;
  for (const Sweep& sweep : sweeps.all()) {
    parts.push_back(fmt::format("{}; {}\n{}", label_of(sweeps.study(), sweep, sweep.candidate),
                                counted(sweeps.seeds().count, "seed"), rules_text(sweep)));
  }
  return fmt::to_string(fmt::join(parts, "\n"));
}

}  // namespace rbfn::study
