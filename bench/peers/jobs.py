"""The jobs of `make compare`. Options have the names that the rbfn command gives them."""

from dataclasses import dataclass, field, replace

Options = dict[str, str | float | int]


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    size: str
    # What is timed: see the adapters.
    kind: str
    rows: int
    inputs: int
    options: Options = field(default_factory=dict)
    # The ratio that rbfn aims at: 1 where both sides are one BLAS call.
    aim: float = 2
    outputs: int = 1
    queries: int = 2000
    data: str = "waves"
    rounds: int = 3
    family: str = ""


ALONE = "No peer"
EXACT: Options = {"gamma": 5, "lambda": 1e-3, "degree": -1, "centers": "all"}
THIN_PLATE: Options = {"kernel": "thin_plate_spline", "lambda": 0, "degree": 1}


def prediction_jobs() -> list[Job]:
    def job(name: str, title: str, aim: float, options: Options, *, kind: str = "predict",
            inputs: int = 3, outputs: int = 1, queries: int = 50_000) -> Job:
        return Job(name, title, f"{queries:,} points, 2,000 centres", kind, 2000, inputs, options,
                   aim, outputs, queries)

    return [
        job("predict_gaussian", "Gaussian", 10, EXACT),
        job("predict_thin_plate", "Thin-plate", 10, THIN_PLATE),
        job("predict_64_inputs", "64 inputs", 2, EXACT | {"gamma": 0.05}, inputs=64),
        job("predict_10_outputs", "10 outputs", 2, EXACT, outputs=10),
        job("predict_300_outputs", "300 outputs", 1, EXACT, outputs=300, queries=20_000),
        job("predict_one", "A point at a time", 10, EXACT, kind="predict_one", queries=500),
        job("predict_narrow", "Narrow Gaussian", 2, EXACT | {"gamma": 1000}, queries=10_007),
        job("gradient", "Gradients, thin-plate", 2, THIN_PLATE, kind="gradient", queries=10_007),
        job("deviation", "Deviations", 1, EXACT, kind="deviation", queries=5000),
    ]


def exact_jobs() -> list[Job]:
    return ([Job(f"exact_{rows}", "Gaussian", f"{rows:,} × 3", "fit", rows, 3, EXACT)
             for rows in (500, 2000, 8000)]
            + [Job("exact_12_inputs", "Gaussian", "3,000 × 12", "fit", 3000, 12,
                   EXACT | {"gamma": 0.5})]
            + [Job(f"thin_plate_{rows}", "Thin-plate", f"{rows:,} × 3", "fit", rows, 3, THIN_PLATE,
                   4) for rows in (2000, 8000)])


def kmeans_jobs() -> list[Job]:
    return [Job(f"kmeans_{rows}", f"{centers} centres", f"{rows:,} × {inputs}", "fit", rows, inputs,
                {"centers": centers, "gamma": 4 / inputs, "lambda": 1e-3}, aim, queries=20_000)
            for rows, inputs, centers, aim in [(100, 2, 10, 4), (10_000, 8, 100, 4),
                                               (200_000, 8, 500, 4), (50_000, 64, 500, 2)]]


def choice_jobs() -> list[Job]:
    return [
        *(Job(f"lambda_{rows}", "61 lambdas by leave-one-out", f"{rows:,} rows, {centers} centres",
              "lambda_path", rows, 8, {"centers": centers, "gamma": 1}, 10)
          for rows, centers in [(10_000, 100), (50_000, 500)]),
        Job("search", "5 widths × 20 lambdas", "1,000 × 3", "search", 1000, 3, {"degree": -1}, 10),
        Job("automatic", "Automatic fit", "1,000 × 8", "fit", 1000, 8, aim=10),
    ]


def class_jobs() -> list[Job]:
    return [
        *(Job(f"classify_{rows}", "Fit and probabilities", f"{rows:,} rows, 10,000 points",
              "fit_predict", rows, 2, {"task": "classification", "gamma": 0.5, "lambda": 1},
              data="classes", queries=10_000) for rows in (200, 3000)),
        *(Job(f"perceptron_{hidden}", f"Perceptron of {hidden} units", "160 rows, 100 epochs",
              "fit", 160, 2, {"task": "classification", "model": "mlp", "hidden": hidden,
                              "epochs": 100, "learning-rate": 0.001, "momentum": 0.7},
              data="classes", queries=10_000) for hidden in (2, 30)),
    ]


def kernel_jobs() -> list[Job]:
    """A fit and a prediction with each kernel, at sizes that suit no vector width."""
    return [Job(f"kernel_{kernel}_{rows}", title, f"{rows:,} × 5, {queries:,} points",
                "fit_predict", rows, 5,
                {"kernel": kernel, "epsilon": 2, "lambda": 0.01, "degree": degree}, queries=queries)
            for kernel, title, degree in [
                ("exponential", "Exponential", -1), ("matern32", "Matérn 3/2", -1),
                ("matern52", "Matérn 5/2", -1), ("inverse_multiquadric", "Inverse multiquadric", 0),
                ("inverse_quadratic", "Inverse quadratic", 0), ("multiquadric", "Multiquadric", 0),
                ("linear", "Linear", 0), ("cubic", "Cubic", 1), ("quintic", "Quintic", 2)]
            for rows, queries in [(101, 203), (1501, 10_007)]]


def interpolation(rows: int, inputs: int, options: Options, aim: float = 2) -> Job:
    """Exact interpolation of many points, and its values at as many new ones."""
    kernel = "Linear" if options["kernel"] == "linear" else "Thin-plate"
    return Job(f"large_{inputs}d_{rows}", f"{kernel}, {inputs}-D", f"{rows:,} rows and points",
               "fit_predict", rows, inputs, options, aim, queries=rows, data="franke",
               rounds=1 if rows >= 10**6 else 3)


def large_jobs() -> list[Job]:
    return [
        interpolation(20_000, 2, THIN_PLATE, 20),
        interpolation(20_000, 3, THIN_PLATE, 20),
        interpolation(100_000, 2, THIN_PLATE),
        interpolation(1_000_000, 2, THIN_PLATE, 3),
        interpolation(200_000, 3, {"kernel": "linear", "lambda": 0, "degree": 0}),
        Job("large_mesh", "Move a mesh, 3 targets", "20,000 rows, 500,000 points", "fit_predict",
            20_000, 3, THIN_PLATE, 10, 3, 500_000, "mesh", rounds=1),
    ]


def file_jobs() -> list[Job]:
    return [
        *(Job(f"load_{form}", f"Load a .{form} model, predict a point", "2,000 centres",
              f"load_{form}", 2000, 3, EXACT, queries=1) for form in ("cbor", "json")),
        Job("read_csv", "Read a CSV file", "100 MB", "read_csv", 1_100_000, 9, data="table"),
        Job("command_fit", "From CSV to a model file", "2,000 × 3", "command_fit", 2000, 3, EXACT),
        Job("command_predict", "From CSV to predictions in CSV", "1,000,000 points, 2,000 centres",
            "command_predict", 2000, 3, EXACT, queries=1_000_000),
        Job("sweep", "Regularization sweep", "10,000 seeds", "command_sweep", 10_000, 1, aim=20,
            data="none"),
    ]


def lone_jobs() -> list[Job]:
    """No peer has the feature, or none could be waited for at the size."""
    network: Options = {"centers": 500, "gamma": 0.5, "lambda": 1e-3}
    return [
        Job("forward_1003", "Forward selection", "1,003 × 4", "fit", 1003, 4,
            {"center-method": "forward", "kernel": "matern52", "epsilon": 1}),
        Job("forward_30011", "Forward selection", "30,011 × 7", "fit", 30_011, 7,
            {"center-method": "forward", "gamma": 1}),
        Job("validate", "`rbfn validate`", "777 × 6, automatic, 5 folds", "command_validate", 777,
            6, {"folds": 5, "repeats": 1}),
        Job("study", "`rbfn study`", "1,013 × 5, 63 settings, nested", "command_study", 1013, 5),
        *(Job(f"automatic_{rows}", "Automatic fit", f"{rows:,} × 8", "fit", rows, 8, rounds=1)
          for rows in (20_000, 200_000)),
        *(Job(f"scale_{rows}", "`rbfn fit`, 500 centres", f"{rows:,} × 8", "command_fit", rows, 8,
              network, rounds=1) for rows in (1_000_000, 10_000_000)),
        interpolation(10_000_000, 2, THIN_PLATE),
    ]


JOBS = [replace(job, family=family) for family, jobs in {
    "Prediction": prediction_jobs(),
    "Fit on all rows": exact_jobs(),
    "Fit on k-means centres": kmeans_jobs(),
    "Choice of lambda and width": choice_jobs(),
    "Classes": class_jobs(),
    "Fit and predict by kernel": kernel_jobs(),
    "Many points": large_jobs(),
    "Files and commands": file_jobs(),
    ALONE: lone_jobs()}.items() for job in jobs]
