"""What the driver and the adapters share: a job's folder, and the conversation about it.

An adapter is started with the folder, where it finds job.json and the matrices. It prepares, and
prints `ready`. For each line `run` it prints the seconds of one run. At the end of its input it
writes its answer, and prints its BLAS kernel.
"""

import json
import multiprocessing
import os
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]


def write_matrix(path: Path, values: Array) -> None:
    """The two sizes as doubles, then the values column by column."""
    matrix = np.asarray(values, dtype=np.float64).reshape(len(values), -1)
    np.concatenate([matrix.shape, matrix.ravel(order="F")]).tofile(path)


def read_matrix(path: Path) -> Array:
    values = np.fromfile(path)
    return np.ascontiguousarray(values[2:].reshape(int(values[1]), int(values[0])).T)


class Task:
    """A job, as an adapter sees it."""

    def __init__(self) -> None:
        self.folder = Path(sys.argv[1])
        self.output = sys.argv[2]
        self.variant = sys.argv[3]
        self.job: dict[str, Any] = json.loads((self.folder / "job.json").read_text())
        self.kind: str = self.job["kind"]
        self.options: dict[str, Any] = self.job["options"]

    def has(self, trait: str) -> bool:
        return trait in self.variant.split("+")

    def matrix(self, name: str) -> Array:
        return read_matrix(self.folder / name)

    def serve(self, run: Callable[[], Any], answer: Callable[[Any], Array] = np.asarray) -> None:
        """Times `run`; `answer` turns its last result into what the error is taken of."""
        print("ready", flush=True)
        result = None
        for _ in sys.stdin:
            start = time.perf_counter()
            count = 0
            while count == 0 or time.perf_counter() - start < self.job["least_seconds"]:
                result = None
                result = run()
                count += 1
            print((time.perf_counter() - start) / count, flush=True)
        write_matrix(self.folder / f"{self.output}.answer", answer(result))
        import threadpoolctl
        print(" ".join({pool["architecture"] for pool in threadpoolctl.threadpool_info()
                        if "architecture" in pool}))


def in_threads(predict: Callable[[Array], Array], queries: Array) -> Array:
    """NumPy's loops use one core, so a large prediction is fastest as small blocks on threads."""
    import joblib
    import threadpoolctl
    blocks = np.array_split(queries, len(queries) // 500)
    with threadpoolctl.threadpool_limits(1):
        return np.concatenate(joblib.Parallel(-1, prefer="threads")(
            joblib.delayed(predict)(block) for block in blocks))


def in_processes(predict: Callable[[Array], Array], queries: Array) -> Array:
    """For work that holds Python's lock. Each core gets a share, and inherits the model."""
    import threadpoolctl
    context = multiprocessing.get_context("fork")
    shares = np.array_split(queries, len(os.sched_getaffinity(0)))
    pipes: list[Any] = []

    def work(index: int) -> None:
        with threadpoolctl.threadpool_limits(1):
            blocks = np.array_split(shares[index], 1 + len(shares[index]) // 20_000)
            pipes[index][1].send(np.concatenate([predict(block) for block in blocks]))

    for index in range(len(shares)):
        pipes.append(context.Pipe(duplex=False))
        context.Process(target=work, args=(index,)).start()
        # So that a child's failure ends the wait for it.
        pipes[index][1].close()
    return np.concatenate([reader.recv() for reader, _ in pipes])


def serve_model(task: Task, fit: Callable[[], Any], predict: Callable[[Any, Array], Array]) -> None:
    """The kinds of job that are a fit, a prediction, or both; and loading a pickled model."""
    queries = task.matrix("queries")

    def predict_all(model: Any) -> Array:
        if task.has("threads"):
            return in_threads(lambda block: predict(model, block), queries)
        if task.has("processes") or task.has("neighbors"):
            return in_processes(lambda block: predict(model, block), queries)
        return predict(model, queries)

    if task.kind == "fit_predict":
        task.serve(lambda: predict_all(fit()))
    elif task.kind.startswith("load"):
        saved = task.folder / f"{task.output}.pickle"
        saved.write_bytes(pickle.dumps(fit()))
        task.serve(lambda: predict(pickle.loads(saved.read_bytes()), queries))
    elif task.kind in ("predict", "gradient", "deviation"):
        model = fit()
        task.serve(lambda: predict_all(model))
    elif task.kind == "predict_one":
        model = fit()
        task.serve(lambda: [predict(model, point[None])[0] for point in queries])
    else:
        task.serve(fit, predict_all)
