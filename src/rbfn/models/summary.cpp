#include "rbfn/models/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace rbfn {

std::string FitSummary::brief_report() const {
  if (model == ModelKind::mlp) {
    return fmt::format("{} rows, {} {} units, {} epochs, training RMSE {:.4g}", rows,
                       fmt::join(mlp.hidden, " + "), name_of(mlp.activation.value_or(Activation{})),
                       mlp.epochs.value_or(0), std::sqrt(training_mse));
  }
  std::string line = fmt::format("{} rows, {} {} centres, lambda {:.3g}, training RMSE {:.4g}",
                                 rows, centers, name_of(kernel), lambda, std::sqrt(training_mse));
  if (loo_accuracy) {
    line += fmt::format(", leave-one-out accuracy {:.1f}%", 100 * *loo_accuracy);
  } else if (expected_by != ErrorEstimate::leave_one_out && errors.expected.size() > 0) {
    line += fmt::format(", expected RMSE {:.4g}", std::sqrt(errors.expected.mean()));
  } else if (loo_mse) {
    line += fmt::format(", leave-one-out RMSE {:.4g}", std::sqrt(*loo_mse));
  }
  if (status != Status::converged) {
    line += fmt::format(" ({})", name_of(status));
  }
  return line;
}

}  // namespace rbfn
