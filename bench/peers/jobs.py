"""The jobs of `make compare`. Options have the names that the rbfn command gives them."""

from dataclasses import dataclass, field

Options = dict[str, str | float | int]


@dataclass(frozen=True)
class Job:
    name: str
    # Jobs of one group differ in size alone.
    group: str
    size: str
    # What is timed: see the adapters.
    kind: str
    peers: list[str]
    # The least ratio of the fastest peer's time to rbfn's; None where no peer has the feature.
    target: float | None
    rows: int
    inputs: int
    options: Options = field(default_factory=dict)
    outputs: int = 1
    queries: int = 2000
    data: str = "waves"
    rounds: int = 3


SKLEARN = ["scikit-learn", "scikit-learn:threads"]
SCIPY = ["SciPy", "SciPy:threads"]
EXACT: Options = {"gamma": 5, "lambda": 1e-3, "degree": -1, "centers": "all"}
THIN_PLATE: Options = {"kernel": "thin_plate_spline", "lambda": 0, "degree": 1}


def prediction_jobs() -> list[Job]:
    def job(name: str, group: str, peers: list[str], target: float, options: Options, *,
            kind: str = "predict", inputs: int = 3, outputs: int = 1,
            queries: int = 50_000) -> Job:
        size = f"{queries:,} × 2,000 centres, {inputs} inputs"
        return Job(name, group, size, kind, peers, target, 2000, inputs, options, outputs, queries)

    return [
        job("predict_gaussian", "Predict, Gaussian", SKLEARN + SCIPY + ["dlib"], 10, EXACT),
        job("predict_thin_plate", "Predict, thin-plate", SCIPY + ["ALGLIB"], 10, THIN_PLATE),
        job("predict_64_inputs", "Predict, many inputs", SKLEARN + ["dlib"], 2,
            EXACT | {"gamma": 0.05}, inputs=64),
        job("predict_10_outputs", "Predict, 10 outputs", SKLEARN + SCIPY, 2, EXACT, outputs=10),
        job("predict_300_outputs", "Predict, 300 outputs", SKLEARN, 1, EXACT, outputs=300,
            queries=20_000),
        job("predict_one", "Predict, a point at a time", ["scikit-learn", "SciPy", "dlib"], 20,
            EXACT, kind="predict_one", queries=500),
        job("predict_narrow", "Predict, narrow Gaussian", SKLEARN, 2, EXACT | {"gamma": 1000},
            queries=10_007),
        job("gradient", "Gradients, thin-plate", ["ALGLIB"], 2, THIN_PLATE, kind="gradient",
            queries=10_007),
        job("deviation", "Predictive deviations", ["scikit-learn"], 1, EXACT, kind="deviation",
            queries=5000),
        job("load", "Load a model, predict one point", ["scikit-learn"], 2, EXACT, kind="load",
            queries=1),
    ]


def kernel_jobs() -> list[Job]:
    """A fit and a prediction with each kernel, at sizes that suit no vector width."""
    jobs = []
    for kernel, degree in [("exponential", -1), ("matern32", -1), ("matern52", -1),
                           ("inverse_multiquadric", 0), ("inverse_quadratic", 0),
                           ("multiquadric", 0), ("linear", 0), ("cubic", 1), ("quintic", 2)]:
        options: Options = {"kernel": kernel, "epsilon": 2, "lambda": 0.01, "degree": degree}
        for rows, queries in [(101, 203), (1501, 10_007)]:
            jobs.append(Job(f"kernel_{kernel}_{rows}", f"Fit and predict, {kernel}",
                            f"{rows:,} rows, {queries:,} points, 5 inputs", "fit_predict",
                            ["scikit-learn"] if degree < 0 else ["SciPy:threads"], 2, rows, 5,
                            options, queries=queries))
    return jobs


def fit_jobs() -> list[Job]:
    jobs = [Job(f"exact_{rows}", "Exact fit", f"{rows:,} rows", "fit",
                ["scikit-learn", "SciPy", "dlib"], 2, rows, 3, EXACT) for rows in (500, 2000, 8000)]
    jobs += [Job(f"thin_plate_{rows}", "Thin-plate fit", f"{rows:,} rows", "fit",
                 ["SciPy", "ALGLIB"], 4, rows, 3, THIN_PLATE) for rows in (2000, 8000)]
    jobs += [Job(f"kmeans_{rows}", "k-means network" + (", many inputs" if inputs > 8 else ""),
                 f"{rows:,} × {inputs}, {centers} centres", "fit",
                 ["scikit-learn", "scikit-learn:minibatch"]
                 + (["scikit-learn:elkan"] if rows < 200_000 else [])
                 + (["dlib", "ALGLIB"] if rows <= 10_000 else []),
                 target, rows, inputs, {"centers": centers, "gamma": 4 / inputs, "lambda": 1e-3},
                 queries=20_000)
             for rows, inputs, centers, target in [(100, 2, 10, 4), (10_000, 8, 100, 4),
                                                   (200_000, 8, 500, 4), (50_000, 64, 500, 2)]]
    jobs += [Job(f"lambda_{rows}", "61 lambdas by leave-one-out", f"{rows:,} × {centers} centres",
                 "lambda_path", ["scikit-learn"], 20, rows, 8, {"centers": centers, "gamma": 1})
             for rows, centers in [(10_000, 100), (50_000, 500)]]
    jobs += [Job(f"classify_{rows}", "Classifier with probabilities", f"{rows:,} rows",
                 "fit_predict", ["scikit-learn"], 2, rows, 2,
                 {"task": "classification", "gamma": 0.5, "lambda": 1}, data="classes",
                 queries=10_000) for rows in (200, 3000)]
    jobs += [Job(f"perceptron_{hidden}", "Perceptron", f"160 rows, {hidden} units, 100 epochs",
                 "fit", ["scikit-learn", "dlib"], 2, 160, 2,
                 {"task": "classification", "model": "mlp", "hidden": hidden, "epochs": 100,
                  "learning-rate": 0.001, "momentum": 0.7}, data="classes", queries=10_000)
             for hidden in (2, 30)]
    return jobs + [
        Job("automatic", "Automatic fit", "1,000 × 8", "fit", ["scikit-learn"], 10, 1000, 8),
        Job("search", "Search over width and lambda", "1,000 rows, 5 × 20 settings, 5 folds",
            "search", ["scikit-learn"], 10, 1000, 3, {"degree": -1}),
    ]


def command_jobs() -> list[Job]:
    def alone(name: str, group: str, size: str, kind: str, rows: int, inputs: int,
              options: Options, queries: int = 2000, rounds: int = 3) -> Job:
        return Job(name, group, size, kind, [], None, rows, inputs, options, queries=queries,
                   rounds=rounds)

    network: Options = {"centers": 500, "gamma": 0.5, "lambda": 1e-3}
    return [
        Job("sweep", "Regularization sweep", "10,000 seeds", "command_sweep", ["NumPy"], 20,
            10_000, 1, data="none"),
        Job("read_csv", "Read a CSV file", "100 MB", "read_csv", ["pandas"], 2, 1_100_000, 9,
            data="table"),
        Job("command_fit", "Command: CSV to model file", "2,000 rows", "command_fit",
            ["scikit-learn"], 2, 2000, 3, EXACT),
        Job("command_predict", "Command: CSV to CSV", "1,000,000 × 2,000 centres",
            "command_predict", ["scikit-learn:threads"], 2, 2000, 3, EXACT, queries=1_000_000),
        alone("forward_1003", "Forward selection", "1,003 × 4", "fit", 1003, 4,
              {"center-method": "forward", "kernel": "matern52", "epsilon": 1}),
        alone("forward_30011", "Forward selection", "30,011 × 7", "fit", 30_011, 7,
              {"center-method": "forward", "gamma": 1}),
        alone("validate", "Command: validate", "777 × 6, automatic, 5 folds", "command_validate",
              777, 6, {"folds": 5, "repeats": 1}),
        alone("study", "Command: study", "1,013 × 5, 3 kernels × 3 sizes × 7 lambdas, nested",
              "command_study", 1013, 5, {}),
        *(alone(f"automatic_{rows}", "Automatic fit", f"{rows:,} × 8", "fit", rows, 8, {}, rounds=1)
          for rows in (20_000, 200_000)),
        *(alone(f"scale_{rows}", "Command: large fit", f"{rows:,} × 8, 500 centres", "command_fit",
                rows, 8, network, rounds=1) for rows in (1_000_000, 10_000_000)),
    ]


def large_jobs() -> list[Job]:
    """Exact interpolation of many points, and its values at as many new ones."""
    def job(rows: int, inputs: int, options: Options, peers: list[str],
            target: float | None) -> Job:
        kernel = "linear" if options["kernel"] == "linear" else "thin-plate"
        return Job(f"large_{inputs}d_{rows}", f"Many points, {inputs}-D {kernel}",
                   f"{rows:,} rows and points", "fit_predict", peers, target, rows, inputs,
                   options, queries=rows, data="franke", rounds=1 if rows > 10**6 else 3)

    return [
        job(20_000, 2, THIN_PLATE, ["ALGLIB"], 20),
        job(20_000, 3, THIN_PLATE, ["ALGLIB"], 20),
        job(100_000, 2, THIN_PLATE, ["SciPy:neighbors"], 2),
        job(1_000_000, 2, THIN_PLATE, ["SciPy:neighbors"], 3),
        job(10_000_000, 2, THIN_PLATE, [], None),
        job(200_000, 3, {"kernel": "linear", "lambda": 0, "degree": 0}, ["SciPy:neighbors"], 1),
        Job("large_mesh", "Move a mesh", "20,000 to 500,000 nodes, 3 targets", "fit_predict",
            ["SciPy:processes"], 10, 20_000, 3, THIN_PLATE, 3, 500_000, "mesh", rounds=1),
    ]


JOBS = prediction_jobs() + fit_jobs() + kernel_jobs() + large_jobs() + command_jobs()
