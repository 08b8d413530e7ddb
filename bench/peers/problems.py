"""Generates a job's data, and scores an answer against the truth behind it."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from exchange import Array, write_matrix
from jobs import ALONE, Job

NOISE = 0.05


def waves(x: Array, outputs: int) -> tuple[Array, Array]:
    """Two plane waves in the unit cube for each output, and the first output's gradient."""
    directions = np.random.default_rng(0).standard_normal((2, x.shape[1], outputs))
    slow, fast = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    gradient = (3 * np.cos(3 * x @ slow[:, :1]) * slow[:, 0]
                - 3 * np.sin(6 * x @ fast[:, :1]) * fast[:, 0])
    return np.sin(3 * x @ slow) + 0.5 * np.cos(6 * x @ fast), gradient


def franke(x: Array) -> Array:
    """Franke's function, and its usual extension to three inputs."""
    u = 9 * x

    def bump(center: list[float], width: float) -> Array:
        values: Array = np.exp(-((u - center[:u.shape[1]]) ** 2).sum(1, keepdims=True) / width)
        return values

    slope = np.exp(-(u[:, :1] + 1) ** 2 / 49 - (u[:, 1:] + 1).sum(1, keepdims=True) / 10)
    values: Array = (0.75 * bump([2, 2, 2], 4) + 0.75 * slope + 0.5 * bump([7, 3, 5], 4)
                     - 0.2 * bump([4, 7, 5], 1))
    return values


def twist(x: Array) -> Array:
    """The displacement that turns the unit cube about its upright axis, by 0.6 at the top."""
    turned = (x[:, 0] - 0.5 + 1j * (x[:, 1] - 0.5)) * (np.exp(0.6j * x[:, 2] ** 2) - 1)
    return np.column_stack([turned.real, turned.imag, 0.1 * x[:, 0] * x[:, 1]])


def draw(job: Job, rows: int, random: np.random.Generator) -> tuple[Array, Array]:
    x = random.random((rows, job.inputs))
    if job.data in ("franke", "mesh"):
        return x, franke(x) if job.data == "franke" else twist(x)
    if job.data != "classes":
        return x, waves(x, job.outputs)[0]
    labels = np.resize([1.0, -1.0], (rows, 1))
    return np.hstack([0.7 * random.standard_normal((rows, 1)) - labels, 2 * x[:, 1:] - 1]), labels


def write_table(path: Path, values: Array) -> None:
    row = ",".join(["%.6f"] * values.shape[1]) + "\n"
    with path.open("w") as file:
        file.write(",".join(f"x{k}" for k in range(values.shape[1])) + "\n")
        for block in np.array_split(values, 1 + len(values) // 10_000):
            file.write(row * len(block) % tuple(block.ravel().tolist()))


def prepare(job: Job, folder: Path) -> Callable[[Array], float]:
    """Fills the folder. Returns the error of an answer: RMSE, or the share of wrong labels."""
    (folder / "job.json").write_text(json.dumps(asdict(job) | {
        "least_seconds": 0.1,
        "path_lambdas": np.logspace(-4, 2, 61).tolist(),
        "search_lambdas": np.logspace(-5, 1, 20).tolist(),
        "gammas": [0.5, 1, 2, 4, 8]}))
    random = np.random.default_rng(1)
    x, y = draw(job, job.rows, random)
    queries, truth = draw(job, job.queries, random)
    if job.data == "mesh":
        nodes = np.arange(len(x))
        x[nodes, nodes % 3] = nodes // 3 % 2
        y = twist(x)
    elif job.data not in ("classes", "franke"):
        y += NOISE * random.standard_normal(y.shape)
    if job.kind.startswith("command") or job.data == "table":
        write_table(folder / "train.csv", np.hstack([x, y]))
        write_table(folder / "queries.csv", queries)
    if job.family != ALONE or not job.kind.startswith("command"):
        for name, values in [("x", x), ("y", y), ("queries", queries)]:
            write_matrix(folder / name, values)

    if job.data == "classes":
        return lambda answer: float(np.mean(np.sign(answer) != truth))
    if job.kind == "gradient":
        truth = waves(queries, 1)[1]
    elif job.kind == "read_csv":
        truth = np.hstack([x, y]).mean(0)[:, None]
    elif job.kind in ("command_sweep", "command_validate", "command_study"):
        # These answer with their own errors.
        truth = np.zeros((1, 1))
    return lambda answer: float(np.sqrt(np.mean((answer - truth) ** 2)))
