"""NumPy: loadtxt, and the regularization sweep in one process, a seed at a time, with no output.

The noise comes from NumPy's own generator, which is faster than MATLAB's stream written in Python
would be. So the seeds' errors agree with the driver's in distribution only.
"""

import numpy as np

from exchange import Array, Task

TRAIN, TEST = np.arange(-20, 21) / 20, np.arange(-100, 101) / 100
TRAIN_Y, TEST_Y = (1.2 * np.sin(np.pi * x) - np.cos(2.4 * np.pi * x) for x in (TRAIN, TEST))
LAMBDAS = 0.025 * np.arange(61)
CENTERS = 15


def cluster(points: Array, random: np.random.RandomState) -> Array:
    starts = [int(random.random_sample() * len(points))]
    nearest = np.full(len(points), np.inf)
    while len(starts) < CENTERS:
        nearest = np.minimum(nearest, ((points - points[starts[-1]]) ** 2).sum(1))
        sums = np.cumsum(nearest)
        starts.append(int(np.searchsorted(sums, random.random_sample() * sums[-1], side="right")))
    means = points[starts]
    labels = None
    for _ in range(100):
        moved = ((points[:, None] - means) ** 2).sum(2).argmin(1)
        if labels is not None and (moved == labels).all():
            break
        labels = moved
        sizes = np.maximum(np.bincount(labels, minlength=CENTERS), 1)
        means = np.stack([np.bincount(labels, column, CENTERS) / sizes for column in points.T], 1)
    return means


def test_errors(seed: int) -> Array:
    random = np.random.RandomState(seed)
    y = TRAIN_Y + 0.3 * random.standard_normal(len(TRAIN))
    centers = cluster(np.stack([TRAIN, y], 1), random)[:, 0]
    gamma = CENTERS / np.ptp(centers) ** 2
    design, test = (np.c_[np.ones(len(x)), np.exp(-gamma * (x[:, None] - centers) ** 2)]
                    for x in (TRAIN, TEST))
    u, s, vt = np.linalg.svd(design, full_matrices=False)
    kept = s > len(TRAIN) * np.finfo(float).eps * s[0]
    weights = vt[kept].T @ ((s * (y @ u))[kept, None] / (s[kept, None] ** 2 + LAMBDAS))
    errors: Array = ((test @ weights - TEST_Y[:, None]) ** 2).mean(0)
    return errors


task = Task()
if task.kind == "read_csv":
    task.serve(lambda: np.loadtxt(task.folder / "train.csv", delimiter=",", skiprows=1),
               lambda table: table.mean(0))
else:
    task.serve(lambda: [test_errors(seed) for seed in range(1, task.job["rows"] + 1)],
               lambda errors: np.sqrt(errors).ravel())
