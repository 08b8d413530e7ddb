#include "reference/lambda_rules.hpp"

#include "rbfn/core/checks.hpp"
#include "rbfn/solvers/ridge_path.hpp"
#include "rbfn/validation/validation.hpp"
#include "reference/grid.hpp"
#include "reference/problem.hpp"

namespace rbfn::reference {

Choices choose_lambda(const Trial& trial, const VectorView& lambdas) {
  return choose_lambda(trial.design, trial.y, trial.test_design, test_targets(), lambdas);
}

Choices choose_lambda(const MatrixView& design, const VectorView& y, const MatrixView& test_design,
                      const VectorView& test_y, const VectorView& lambdas) {
  require_positive("lambda", lambdas.minCoeff());
  static const Vector study_lambdas = parse_grid("lambdas", kStudyGrid);

  const RidgePath path(design, y);
  const Vector mse = test_errors(test_design, test_y, path.weights(lambdas));
  const Vector study_mse = test_errors(test_design, test_y, path.weights(study_lambdas));
  const PathScores scores = path.scores(design, y, lambdas);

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
            least(scores.deviance)}},
          scores.loo_mse.minCoeff()};
}

}  // namespace rbfn::reference
