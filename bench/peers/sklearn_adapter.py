"""scikit-learn: for each job, the estimator that its manual names."""

import pickle
import warnings
from typing import Any

import joblib
import numpy as np
import pandas as pd
import sklearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVC

from exchange import Array, Task, in_threads, serve_model

# The manual's advice for speed.
sklearn.set_config(assume_finite=True)
warnings.simplefilter("ignore")
task = Task()
options = task.options
x, y = task.matrix("x"), task.matrix("y").squeeze()


def kernel_ridge() -> Any:
    if task.kind == "deviation":
        return GaussianProcessRegressor(RBF((2 * options["gamma"]) ** -0.5),
                                        alpha=options["lambda"], optimizer=None)
    if "kernel" in options:
        nu = {"exponential": 0.5, "matern32": 1.5, "matern52": 2.5}[options["kernel"]]
        return GaussianProcessRegressor(Matern(1 / options["epsilon"], nu=nu),
                                        alpha=options["lambda"], optimizer=None)
    return KernelRidge(kernel="rbf", gamma=options["gamma"], alpha=options["lambda"])


def estimator() -> Any:
    if task.kind == "search":
        grid = {"gamma": task.job["gammas"], "alpha": task.job["search_lambdas"]}
        return GridSearchCV(KernelRidge(kernel="rbf"), grid, scoring="neg_mean_squared_error",
                            cv=KFold(5, shuffle=True, random_state=1), n_jobs=-1)
    if options.get("model") == "mlp":
        return MLPRegressor(hidden_layer_sizes=[options["hidden"]], activation="tanh", alpha=0,
                            solver="sgd", batch_size=1, learning_rate_init=options["learning-rate"],
                            momentum=options["momentum"], nesterovs_momentum=False, random_state=1,
                            max_iter=options["epochs"], n_iter_no_change=options["epochs"])
    if "task" in options:
        return CalibratedClassifierCV(SVC(gamma=options["gamma"], C=1 / options["lambda"]),
                                      ensemble=False, n_jobs=-1 if task.has("threads") else None)
    if not options:
        return GaussianProcessRegressor(ConstantKernel() * RBF(np.ones(x.shape[1])) + WhiteKernel(),
                                        normalize_y=True)
    return kernel_ridge()


def fit_estimator() -> Any:
    with joblib.parallel_backend("threading" if task.has("threads") else "loky", n_jobs=1):
        return estimator().fit(x, y)


def predict(model: Any, points: Array) -> Any:
    if isinstance(model, CalibratedClassifierCV):
        return model.predict_proba(points)[:, 1] - 0.5
    if task.kind == "deviation":
        return model.predict(points, return_std=True)[0]
    return model.predict(points)


def fit_network() -> tuple[Array, Any]:
    count = options["centers"]
    if task.kind == "lambda_path":
        centers, ridge = x[:count], RidgeCV(task.job["path_lambdas"])
    else:
        clusters = (MiniBatchKMeans(count, n_init=1, random_state=1) if task.has("minibatch")
                    else KMeans(count, n_init=1, random_state=1, algorithm=task.variant or "lloyd"))
        centers, ridge = clusters.fit(x).cluster_centers_, Ridge(options["lambda"], copy_X=False)
    return centers, ridge.fit(rbf_kernel(x, centers, gamma=options["gamma"]), y)


def predict_network(model: tuple[Array, Any], queries: Array) -> Any:
    return model[1].predict(rbf_kernel(queries, model[0], gamma=options["gamma"]))


def serve_command() -> None:
    saved, predicted = task.folder / f"{task.output}.pickle", task.folder / f"{task.output}.csv"

    def read(name: str) -> Any:
        engine = "pyarrow" if task.has("pyarrow") else "c"
        return pd.read_csv(task.folder / name, engine=engine).to_numpy()

    def fit() -> None:
        table = read("train.csv")
        saved.write_bytes(pickle.dumps(kernel_ridge().fit(table[:, :-1], table[:, -1])))

    def predict_file() -> Array:
        values = in_threads(pickle.loads(saved.read_bytes()).predict, read("queries.csv"))
        if task.has("pyarrow"):
            import pyarrow.csv
            pyarrow.csv.write_csv(pyarrow.table({"y": values}), predicted)
        else:
            pd.Series(values).to_csv(predicted, index=False)
        return values

    if task.kind == "command_fit":
        task.serve(fit, lambda _: predict_file())
    else:
        fit()
        task.serve(predict_file)


if task.kind.startswith("command"):
    serve_command()
elif options.get("centers", "all") != "all":
    serve_model(task, fit_network, predict_network)
else:
    serve_model(task, fit_estimator, predict)
