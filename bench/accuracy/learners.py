"""Each tool with its defaults on one split: its loss on the test rows, and its time.

The peers are timed on frames in memory. rbfn's time is that of two commands, and so includes
reading the files, and writing and reading the model.
"""

import multiprocessing
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from public_tables import Split

TIME_LIMIT = 900
LEAST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class Outcome:
    loss: float
    # From the spread of the test rows' own losses.
    standard_error: float
    seconds: float


def read(path: Path) -> Any:
    return pd.read_csv(path, keep_default_na=False, na_values=["NA"])


def holds_labels(column: Any) -> bool:
    return not pd.api.types.is_numeric_dtype(column)


def outcome_of(actual: Any, predicted: Any, seconds: float) -> Outcome:
    """RMSE of a series, or log loss of a frame with a column of probabilities for each class."""
    known = actual.notna().to_numpy()
    actual, predicted = actual[known], predicted[known]
    if not holds_labels(actual):
        squares = (predicted - actual.to_numpy()) ** 2
        rmse = np.sqrt(squares.mean(skipna=False))
        return Outcome(rmse, squares.sem() / (2 * rmse), seconds)
    is_class = actual.to_numpy()[:, None] == predicted.columns.to_numpy()
    chances = (predicted.to_numpy() * is_class).sum(axis=1)
    losses = pd.Series(-np.log(np.maximum(chances, LEAST_PROBABILITY)))
    return Outcome(losses.mean(skipna=False), losses.sem(), seconds)


def run_rbfn(split: Split, command: Path) -> Outcome:
    actual = read(split.test)[split.target]
    model, output = split.train.with_suffix(".cbor"), split.test.with_suffix(".predicted.csv")
    start = time.perf_counter()
    subprocess.run([command, "fit", split.train, "--target", split.target, "-o", model],
                   check=True, capture_output=True)
    subprocess.run([command, "predict", model, split.test, "-o", output,
                    *(["--probabilities"] if holds_labels(actual) else [])],
                   check=True, capture_output=True)
    seconds = time.perf_counter() - start
    predicted, known = read(output), read(split.train)[split.target]
    # A row that gets NA is scored as if the fit knew nothing but the training targets.
    if holds_labels(actual):
        predicted = predicted.iloc[:, 1:].rename(columns=lambda name: name.removeprefix("p_"))
        return outcome_of(actual, predicted.fillna(known.value_counts(normalize=True)), seconds)
    return outcome_of(actual, predicted.iloc[:, 0].fillna(known.mean()), seconds)


def catboost(inputs: Any, classifies: bool) -> tuple[Any, Any]:
    from catboost import CatBoostClassifier, CatBoostRegressor
    labels = [name for name in inputs if holds_labels(inputs[name])]
    kind = CatBoostClassifier if classifies else CatBoostRegressor
    return (kind(cat_features=labels, silent=True, allow_writing_files=False),
            inputs.fillna({name: "missing" for name in labels}))


def lightgbm(inputs: Any, classifies: bool) -> tuple[Any, Any]:
    from lightgbm import LGBMClassifier, LGBMRegressor
    labels = {name: "category" for name in inputs if holds_labels(inputs[name])}
    return (LGBMClassifier if classifies else LGBMRegressor)(verbose=-1), inputs.astype(labels)


def random_forest(inputs: Any, classifies: bool) -> tuple[Any, Any]:
    from joblib import parallel_config
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
    # In a pool's process, joblib would otherwise fall back to one job.
    parallel_config(backend="threading")
    kind = RandomForestClassifier if classifies else RandomForestRegressor
    return kind(n_jobs=-1, random_state=0), pd.get_dummies(inputs)


PEERS = {"CatBoost": catboost, "LightGBM": lightgbm, "random forest": random_forest}


def time_peer(name: str, split: Split) -> Outcome:
    train, test = read(split.train).dropna(subset=split.target), read(split.test)
    targets, actual = train.pop(split.target), test.pop(split.target)
    model, inputs = PEERS[name](pd.concat([train, test]), holds_labels(targets))
    known, new = inputs.iloc[:len(train)], inputs.iloc[len(train):]
    start = time.perf_counter()
    model.fit(known, targets)
    predicted = (pd.DataFrame(model.predict_proba(new), columns=model.classes_)
                 if holds_labels(targets) else pd.Series(model.predict(new)))
    return outcome_of(actual, predicted, time.perf_counter() - start)


def run_peer(name: str, split: Split) -> Outcome | None:
    """In a process of its own, whose threads end with it. Nothing if it passes the time limit."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(time_peer, (name, split)).get(TIME_LIMIT)
        except multiprocessing.TimeoutError:
            return None
