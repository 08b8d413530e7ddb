#include "rbfn/selection/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/selection/missing_cells.hpp"
#include "rbfn/selection/missing_noise.hpp"

namespace rbfn::internal {

Preparation Survey::preparation(const std::vector<Index>& targets,
                                std::span<const BadRow> bad_rows) const {
  Preparation how{
      .encoding = columns.encoding, .targets = targets, .missing_noise = columns.missing_noise};
  std::ranges::transform(targets, std::back_inserter(how.links),
                         [&](Index target) { return columns.links[target]; });
  std::ranges::transform(bad_rows, std::back_inserter(how.excluded), &BadRow::row);
  std::ranges::sort(how.excluded);
  return how;
}

std::shared_ptr<const TrainingSet> Survey::prepare(const Request& request, Preparation how) const {
  if (how.targets == set->preparation().targets &&
      std::ranges::all_of(how.links, &Link::is_identity) && how.excluded.empty() &&
      how.class_factors.empty()) {
    return set;
  }
  return std::make_shared<TrainingSet>(source, request, std::move(how));
}

Survey survey_rows(const RowSource& source, const Request& request) {
  Survey survey{source};
  const auto read = [&] {
    survey.set =
        std::make_shared<TrainingSet>(source, request,
                                      Preparation{.encoding = survey.columns.encoding,
                                                  .missing_noise = survey.columns.missing_noise});
  };
  const MissingCells missing = find_missing_cells(source, request);
  if (const Schema* const schema = source.schema(); schema != nullptr && !schema->targets.empty()) {
    survey.columns = choose_columns(*schema, request, missing.fills);
  } else if (!missing.fills.empty()) {
    survey.columns =
        choose_columns(infer_schema(missing.sample.x, missing.sample.y), request, missing.fills);
  } else {
    read();
    survey.columns =
        choose_columns(infer_schema(survey.set->sample().x, survey.set->sample_targets()), request);
  }
  if (!survey.set || !survey.columns.encoding.is_identity()) {
    read();
  }
  if (survey.set->sample_targets().cols() != std::ssize(survey.columns.links) ||
      survey.set->sample().x.cols() != survey.columns.encoding.features()) {
    throw DataError("the rows do not have the columns of their schema");
  }
  if (face_region(survey.columns, survey.set->sample().x)) {
    read();
  }
  for (Index target = 0; target < std::ssize(survey.columns.links); ++target) {
    if (survey.columns.links[target].kind == Link::Kind::log &&
        survey.set->least_outputs()(target) <= 0) {
      throw DataError(OptionName{"transform"}, " = log needs positive values, and ",
                      MatrixPart{"y", target},
                      fmt::format(" has {}", survey.set->least_outputs()(target)));
    }
  }
  survey.columns.missing_noise = estimate_missing_noise(*survey.set, survey.columns, request);
  if (survey.columns.missing_noise.size() > 0) {
    read();
  }
  return survey;
}

}  // namespace rbfn::internal
