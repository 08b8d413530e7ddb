"""Our own checks of the validation study, whose lab published no results."""

import math

from claim import Claim
from results import Table, results

# By spread: the least possible MSE and error rate, from the two normal distributions.
LIMITS = {0.4: (0.0190, 0.0062), 0.5: (0.0686, 0.0228), 0.6: (0.1423, 0.0478),
          0.7: (0.2251, 0.0766)}
STANDARD_ERRORS = 3


def beats_a_limit(row: Table) -> bool:
    """Whether a model's error on fresh rows is below the least possible, beyond sampling error."""
    rows = row.number("fresh_rows")
    rate, mse = row.number("least_error_rate"), row.number("least_mse")
    # The best rule's squared errors are at most 4, so their variance is at most 4 times their mean.
    return (row.number("fresh_error_rate") < rate - STANDARD_ERRORS * math.sqrt(rate / rows)
            or row.number("fresh_mse") < mse - STANDARD_ERRORS * math.sqrt(4 * mse / rows))


def limit_check(chosen: Table, spread: float) -> Claim:
    least_mse, least_rate = LIMITS[spread]
    rows = chosen.where(spread=spread)
    rbf, mlp = (rows.where(model=model, rule="best").number("fresh_error_rate")
                for model in ("rbf", "perceptron"))
    same_limits = (abs(rows.number("least_mse") - least_mse) <= 0.5e-4
                   and abs(rows.number("least_error_rate") - least_rate) <= 0.5e-4)
    return Claim(f"Spread {spread}: error within 1 point of the least",
                 f"at most {least_rate + 0.01:.2%}", f"RBF {rbf:.2%}, MLP {mlp:.2%}",
                 same_limits and max(rows.numbers("fresh_error_rate")) <= least_rate + 0.01)


def validation_checks() -> list[Claim]:
    chosen = results("validation/models/selection")
    below = sum(map(beats_a_limit, chosen))
    final = results("validation/final/summary")
    mse, accuracy = (final.where(metric=name).number("test_mean") for name in ("mse", "accuracy"))
    return [
        *(limit_check(chosen, spread) for spread in LIMITS),
        Claim("Models below the least possible error", "0", str(below), below == 0),
        Claim("Final perceptron: test MSE", "0.17 to 0.27", f"{mse:.3f}", 0.17 <= mse <= 0.27),
        Claim("Final perceptron: accuracy", "90% to 95%", f"{accuracy:.1%}",
              0.90 <= accuracy <= 0.95),
    ]
