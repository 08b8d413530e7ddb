"""What the Python package costs beside the C++ library, and one point beside SciPy."""

import argparse
import csv
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.interpolate

import rbfn

ROWS = 2000
INPUTS = 5
ROUNDS = 15


def seconds(job: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        job()
    return (time.perf_counter() - start) / repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="it holds library_times")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the results")
    arguments = parser.parse_args()
    random = np.random.default_rng(1)
    x = random.random((ROWS, INPUTS))
    y = np.sin(3 * x).sum(axis=1) + 0.1 * random.normal(size=ROWS)
    table = arguments.build / "python_overhead.csv"
    np.savetxt(table, np.column_stack([x, y]), delimiter=",")

    given, automatic = rbfn.RBFRegressor(gamma=1, lambda_=0.01).fit(x, y), rbfn.RBFRegressor()
    ours, theirs = rbfn.RBFInterpolator(x, y), scipy.interpolate.RBFInterpolator(x, y)
    point = x[:1] / 2
    jobs: dict[str, tuple[Callable[[], object], int]] = {
        "fit": (lambda: given.fit(x, y), 3),
        "automatic fit": (lambda: automatic.fit(x, y), 1),
        "predict": (lambda: given.predict(x), 100),
        "one point": (lambda: ours(point), 5000)}

    def other_seconds(name: str, repeats: int) -> float:
        if name == "one point":
            return seconds(lambda: theirs(point), repeats)
        return float(subprocess.check_output(
            [arguments.build / "library_times", table, name, str(repeats)]))

    with open(arguments.out / "python_overhead.csv", "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["job", "against", "seconds", "other_seconds"])
        for name, (job, repeats) in jobs.items():
            # In turn, so that both sides meet the same state of the machine.
            rounds = [(seconds(job, repeats), other_seconds(name, repeats)) for _ in range(ROUNDS)]
            row = [name, "SciPy" if name == "one point" else "C++",
                   *(f"{statistics.median(side):.4g}" for side in zip(*rounds))]
            writer.writerow(row)
            print(*row, sep=", ")


if __name__ == "__main__":
    main()
