"""What the reference study publishes."""

from claim import Claim
from results import results

LEAST_MSE = 0.041085
BEST_LAMBDA = 0.025
IMPROVING_SEEDS = [12, 15, 20]


def reference_claims() -> list[Claim]:
    seeds = results("regularization_sweep_seeds")
    mse = seeds.where(seed=20).number("best_mse")
    best = seeds.where(seed=20).number("best_lambda")
    improving = [seed for seed in range(1, 21) if seeds.where(seed=seed).number("improves")]
    return [
        # The study prints six decimals.
        Claim("Seed 20: least test MSE", f"{LEAST_MSE}", f"{mse:.6f}",
              abs(mse - LEAST_MSE) <= 0.5e-6),
        Claim("Seed 20: lambda of that MSE", f"{BEST_LAMBDA}", f"{best:g}",
              abs(best - BEST_LAMBDA) <= 1e-12),
        Claim("Seeds of 1 to 20 that regularization improves", ", ".join(map(str, IMPROVING_SEEDS)),
              ", ".join(map(str, improving)), improving == IMPROVING_SEEDS),
    ]
