#include "reference/lambda_rules.hpp"

#include "rbfn/core/checks.hpp"
#include "rbfn/solvers/ridge_path.hpp"
#include "rbfn/validation/validation.hpp"
#include "reference/grid.hpp"

namespace rbfn::reference {

Choices choose_lambda(const Trial& trial, const VectorView& lambdas) {
  require_positive("lambda", lambdas.minCoeff());
  static const Vector study_lambdas = parse_grid("lambdas", kStudyGrid);

  const RidgePath path(trial.design, trial.y);
  const Vector mse = test_errors(trial, path.weights(lambdas));
  const Vector study_mse = test_errors(trial, path.weights(study_lambdas));
  const PathScores scores = path.scores(trial.design, trial.y, lambdas);

  const auto least = [&](const Vector& criterion) {
    Index best = 0;
    criterion.minCoeff(&best);
    return Choices::Choice{lambdas(best), mse(best)};
  };
  Index study_best = 0;
  study_mse.minCoeff(&study_best);
  return {{{{0, study_mse(0)},
            {study_lambdas(study_best), study_mse(study_best)},
            least(mse),
            least(scores.loo_mse),
            least(scores.gcv),
            least(scores.deviance)}}};
}

}  // namespace rbfn::reference
