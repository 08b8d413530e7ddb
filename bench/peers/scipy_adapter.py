"""SciPy's RBFInterpolator."""

from scipy.interpolate import RBFInterpolator

from exchange import Task, serve_model

task = Task()
options = task.options
x, y = task.matrix("x"), task.matrix("y")
serve_model(task,
            lambda: RBFInterpolator(x, y, kernel=options.get("kernel", "gaussian"),
                                    epsilon=options.get("epsilon", options.get("gamma", 1) ** 0.5),
                                    smoothing=options["lambda"], degree=options["degree"],
                                    neighbors=30 if task.variant == "neighbors" else None),
            lambda model, queries: model(queries))
