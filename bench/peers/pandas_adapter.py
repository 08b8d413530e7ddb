"""pandas.read_csv, told that every column is a number."""

import pandas as pd

from exchange import Task

task = Task()
settings: dict[str, object] = ({"engine": "pyarrow"} if task.has("pyarrow")
                               else {"dtype": float, "na_filter": False})
task.serve(lambda: pd.read_csv(task.folder / "train.csv", **settings),
           lambda table: table.mean().to_numpy())
