"""Who runs a job: rbfn in each way that users run it, and every peer that can do it.

A name is `TOOL` or `TOOL:VARIANT`.
"""

from jobs import ALONE, Job

FITS = ("fit", "fit_predict", "command_fit")
# Beyond this, a kernel matrix of all rows takes over 3 GB.
MOST_DENSE_ROWS = 20_000


def kernel_of(job: Job) -> str:
    return str(job.options.get("kernel", "gaussian"))


def has_few_centers(job: Job) -> bool:
    return job.options.get("centers", "all") != "all"


def is_interpolator(job: Job) -> bool:
    """Whether the job has a given kernel on all rows."""
    return "lambda" in job.options and "task" not in job.options and not has_few_centers(job)


def predicts_many(job: Job) -> bool:
    return job.kind in ("predict", "fit_predict", "deviation") and job.queries >= 1000


def scikit_learn(job: Job) -> list[str]:
    if job.kind == "read_csv" or job.data == "none" or job.kind == "gradient":
        return []
    if job.kind.startswith("command"):
        return ["threads", "threads+pyarrow"] if job.kind == "command_predict" else ["", "pyarrow"]
    if has_few_centers(job):
        return ["", "elkan", "minibatch"] if job.kind == "fit" else [""]
    if kernel_of(job) not in ("gaussian", "exponential", "matern32", "matern52"):
        return []
    return ["", "threads"] if predicts_many(job) else [""]


def scipy(job: Job) -> list[str]:
    if has_few_centers(job):
        return [""] if job.kind == "fit" else []
    if (not is_interpolator(job) or kernel_of(job).startswith(("exponential", "matern"))
            or job.kind in ("gradient", "deviation") or job.kind.startswith("command")):
        return []
    if job.rows >= MOST_DENSE_ROWS:
        return ["neighbors"] + ["processes"] * (job.rows == MOST_DENSE_ROWS)
    return ["", "threads"] if predicts_many(job) else [""]


def alglib(job: Job) -> list[str]:
    if has_few_centers(job):
        return [""] if job.kind == "fit" else []
    return [""] if kernel_of(job) in ("thin_plate_spline", "linear", "multiquadric") else []


def dlib(job: Job) -> list[str]:
    if (not job.options or kernel_of(job) != "gaussian" or job.outputs > 1
            or job.kind == "deviation" or job.kind.startswith("command")):
        return []
    return ["", "krr"] if is_interpolator(job) and job.kind == "fit" else [""]


def peers_of(job: Job) -> list[str]:
    if job.family == ALONE:
        return []
    variants = {"scikit-learn": scikit_learn(job), "SciPy": scipy(job), "ALGLIB": alglib(job),
                "dlib": dlib(job), "pandas": ["", "pyarrow"] * (job.kind == "read_csv"),
                "NumPy": [""] * (job.kind in ("read_csv", "command_sweep"))}
    return [f"{tool}:{each}".rstrip(":") for tool in variants for each in variants[tool]]


def ways_of(job: Job) -> list[str]:
    """With its defaults, without the leave-one-out error that no peer computes, and from Python."""
    if job.family == ALONE:
        return ["rbfn"]
    skips_loo = job.kind in FITS and "lambda" in job.options and "task" not in job.options
    has_python = job.kind not in ("search", "read_csv") and not job.kind.startswith("command")
    return ["rbfn"] + ["rbfn:no-loo"] * skips_loo + ["rbfn:python"] * has_python
