"""rbfn's own programs, from start to exit, files included."""

import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np

from exchange import Array, Task

STUDY = """
[data]
file = "train.csv"
[[models]]
epsilon = 1
[models.grid]
kernel = ["gaussian", "matern32", "cubic"]
centers = [23, 67, 211]
lambda = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1]
[output]
figures = "none"
"""

task = Task()
folder = task.folder
build = Path(os.environ["RBFN_BUILD"])
settings = [f"--{name}={value}" for name, value in task.options.items()]


def run(program: str, *arguments: str | Path) -> str:
    """GNU time reports the program's own peak memory, free of this process's."""
    peak = folder / f"{task.output}.peak"
    return subprocess.run(["time", "-f%M", "-o", peak, build / program, *arguments], check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def last_column(path: Path) -> Array:
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=-1)


model = folder / f"{task.output}.json"
fit: list[str | Path] = ["fit", folder / "train.csv", "-o", model, *settings,
                         *["--no-loo"] * task.has("no-loo")]
predict: list[str | Path] = ["predict", model, folder / "queries.csv", "-o", folder / "out.csv"]


def predictions(_: str) -> Array:
    subprocess.run([build / "rbfn", *predict], check=True)
    return last_column(folder / "out.csv")


def run_study() -> Array:
    shutil.rmtree(folder / "study", ignore_errors=True)
    (folder / "study.toml").write_text(STUDY)
    run("rbfn", "study", folder / "study.toml", "--out", folder / "study")
    best = next(csv.DictReader((folder / "study/selection.csv").read_text().splitlines()))
    return np.sqrt([float(best["nested_mean"])])


if task.kind == "command_study":
    task.serve(run_study)
elif task.kind == "command_sweep":
    seeds = f"--seeds=1-{task.job['rows']}"
    task.serve(lambda: run("regularization_sweep", seeds, "--out", folder),
               lambda _: np.sqrt(last_column(folder / "regularization_sweep.csv")))
elif task.kind == "command_fit":
    task.serve(lambda: run("rbfn", *fit), predictions)
elif task.kind == "command_predict":
    run("rbfn", *fit)
    task.serve(lambda: run("rbfn", *predict), lambda _: last_column(folder / "out.csv"))
else:
    task.serve(lambda: run("rbfn", "validate", folder / "train.csv", "--json", *settings),
               lambda text: np.array([json.loads(text)["test_rmse"]["mean"]]))
