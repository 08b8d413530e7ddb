"""rbfn through its Python package."""

from typing import Any

import rbfn

from exchange import Array, Task, serve_model

task = Task()
x, y, queries = task.matrix("x"), task.matrix("y").squeeze(), task.matrix("queries")
options = {"lambda_" if name == "lambda" else name.replace("-", "_"): value
           for name, value in task.options.items()}
classifies = options.pop("task", None) is not None
estimator = rbfn.RBFClassifier if classifies else rbfn.RBFRegressor
if task.kind == "lambda_path":
    options |= {"centers": x[:options["centers"]], "lambda_grid": task.job["path_lambdas"]}


def fit() -> Any:
    return estimator(**options).fit(x, y)


def predict(model: Any, points: Array) -> Any:
    if classifies:
        return model.predict_proba(points)[:, 1] - 0.5
    if task.kind == "deviation":
        return model.predict(points, return_std=True)[0]
    return model.gradient(points) if task.kind == "gradient" else model.predict(points)


if task.kind.startswith("load"):
    saved = task.folder / f"python.{task.kind.removeprefix('load_')}"
    fit().save(saved)
    task.serve(lambda: rbfn.load(saved).predict(queries))
else:
    serve_model(task, fit, predict)
