"""The textbook baseline on the small UCI sets: an exact Gaussian process.

It has a Gaussian kernel with a width for each standardised input, and noise, all at their greatest
marginal likelihood (Rasmussen and Williams 2006, chapter 5). It shares no code with rbfn.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

FOLDERS = {"yacht": "yacht", "energy": "energy", "concrete": "concrete", "wine": "wine-quality-red"}
# Of the logarithms of the inverse widths, the signal's variance and the noise's.
REACH = 12


def covariance(logs: Any, a: Any, b: Any) -> Any:
    scales = np.exp(logs[:-2])
    return np.exp(logs[-2] - cdist(a * scales, b * scales, "sqeuclidean") / 2)


def factor(logs: Any, signal: Any) -> Any:
    return cho_factor(signal + np.exp(logs[-1]) * np.eye(len(signal)), check_finite=False)


def loss_and_gradient(logs: Any, x: Any, y: Any) -> tuple[float, Any]:
    signal = covariance(logs, x, x)
    cholesky = factor(logs, signal)
    alpha = cho_solve(cholesky, y)
    d_covariance = (cho_solve(cholesky, np.eye(len(y))) - np.outer(alpha, alpha)) / 2
    d_log = d_covariance * signal
    z = x * np.exp(logs[:-2])
    d_scales = 2 * (z * (d_log @ z)).sum(axis=0) - 2 * d_log.sum(axis=0) @ z**2
    return (y @ alpha / 2 + np.log(cholesky[0].diagonal()).sum(),
            np.append(d_scales, [d_log.sum(), np.exp(logs[-1]) * d_covariance.trace()]))


def split_rmse(x: Any, y: Any, test: Any) -> float:
    train = np.setdiff1d(np.arange(len(y)), test)
    x = (x - x[train].mean(axis=0)) / x[train].std(axis=0)
    targets = (y - y[train].mean()) / y[train].std()
    start = np.append(np.full(x.shape[1], -np.log(x.shape[1]) / 2), [0, np.log(0.1)])
    logs = minimize(loss_and_gradient, start, (x[train], targets[train]), "L-BFGS-B", jac=True,
                    bounds=[(-REACH, REACH)] * len(start), options={"ftol": 1e-6}).x
    weights = cho_solve(factor(logs, covariance(logs, x[train], x[train])), targets[train])
    errors = covariance(logs, x[test], x[train]) @ weights - targets[test]
    return float(y[train].std() * np.sqrt(np.mean(errors**2)))


def run_set(folder: Path) -> Any:
    def indices(name: str) -> Any:
        return np.loadtxt(folder / f"{name}.txt", ndmin=1).astype(int)

    data = np.loadtxt(folder / "data.txt")
    x, y = data[:, indices("index_features")], data[:, indices("index_target")[0]]
    errors = pd.Series([split_rmse(x, y, indices(f"index_test_{split}"))
                        for split in range(indices("n_splits")[0])])
    return {"rmse": errors.mean(), "standard_error": errors.sem()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the UCI_Datasets folder")
    parser.add_argument("out", type=Path, help="the folder for the results")
    arguments = parser.parse_args()
    results = pd.DataFrame([{"dataset": name, **run_set(arguments.sets / folder / "data")}
                            for name, folder in FOLDERS.items()])
    results.to_csv(arguments.out / "accuracy_process.csv", index=False, float_format="%.6g")
    print(results.to_string(index=False))


if __name__ == "__main__":
    main()
