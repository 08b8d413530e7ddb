"""SciPy: RBFInterpolator, and kmeans2 with the normal equations."""

from typing import Any

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.interpolate import RBFInterpolator
from scipy.linalg import solve

from exchange import Array, Task, serve_model

task = Task()
options = task.options
x, y = task.matrix("x"), task.matrix("y")


def interpolate() -> Any:
    return RBFInterpolator(x, y, kernel=options.get("kernel", "gaussian"),
                           epsilon=options.get("epsilon", options.get("gamma", 1) ** 0.5),
                           smoothing=options["lambda"], degree=options["degree"],
                           neighbors=30 if task.has("neighbors") else None)


def gaussians(points: Array, centers: Array) -> Array:
    """One product gives the exponents, and a last column of 0 for the constant."""
    left = np.c_[points, (points ** 2).sum(1), np.ones(len(points))]
    right = np.c_[2 * centers, -np.ones(len(centers)), -(centers ** 2).sum(1)] * options["gamma"]
    design: Array = left @ np.r_[right, 0 * right[:1]].T
    return np.exp(design, out=design)


def fit_network() -> tuple[Array, Array]:
    np.random.seed(1)
    centers = kmeans2(x, options["centers"], minit="points", check_finite=False)[0]
    design = gaussians(x, centers)
    gram = design.T @ design + np.diag([options["lambda"]] * len(centers) + [0])
    return centers, solve(gram, design.T @ y, assume_a="pos", check_finite=False)


if options.get("centers", "all") != "all":
    serve_model(task, fit_network, lambda model, points: gaussians(points, model[0]) @ model[1])
else:
    serve_model(task, interpolate, lambda model, points: model(points))
