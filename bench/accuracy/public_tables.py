"""The public tables of `make accuracy`, and their splits."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

TEST_SHARE = 0.2
SPLITS = 3
# Larger tables get one split.
MOST_REPEATED_ROWS = 10_000
EXPORT = """
arguments <- commandArgs(TRUE)
data(list = arguments[2], package = arguments[1])
table <- get(arguments[2])
write.csv(table[!names(table) %in% arguments[-(1:3)]], arguments[3], row.names = FALSE)
"""


@dataclass(frozen=True)
class PublicTable:
    package: str
    name: str
    target: str
    dropped: tuple[str, ...] = ()
    # Whether it counts in the means.
    counts: bool = True


@dataclass(frozen=True)
class Split:
    number: int
    train: Path
    test: Path
    target: str


TABLES = [
    PublicTable("modeldata", "ames", "Sale_Price"),
    PublicTable("modeldata", "car_prices", "Price"),
    PublicTable("modeldata", "check_times", "check_time", ("package",)),
    PublicTable("modeldata", "Sacramento", "price"),
    PublicTable("mlbench", "Ozone", "V4"),
    PublicTable("ggplot2", "diamonds", "price"),
    PublicTable("modeldata", "cells", "class", ("case",)),
    PublicTable("modeldata", "mlc_churn", "churn"),
    PublicTable("modeldata", "hpc_data", "class"),
    PublicTable("mlbench", "LetterRecognition", "lettr"),
    PublicTable("mlbench", "Soybean", "Class"),
    PublicTable("mlbench", "Vehicle", "Class"),
    PublicTable("kernlab", "spam", "type"),
    # A handful of rows decide its loss.
    PublicTable("mlbench", "Shuttle", "Class", counts=False),
]


def make_splits(table: PublicTable, folder: Path, first_seed: int = 1) -> list[Split]:
    """Exports the table, and writes each split's rows as R wrote them."""
    whole = folder / f"{table.name}.csv"
    subprocess.run(["Rscript", "-e", EXPORT, table.package, table.name, whole, *table.dropped],
                   check=True)
    header, *rows = whole.read_text().splitlines(keepends=True)
    splits = []
    for number in range(1, 1 + (SPLITS if len(rows) <= MOST_REPEATED_ROWS else 1)):
        order = np.random.RandomState(first_seed + number - 1).permutation(len(rows))
        tested = round(TEST_SHARE * len(rows))
        split = Split(number, folder / f"{table.name}_{number}_train.csv",
                      folder / f"{table.name}_{number}_test.csv", table.target)
        for path, chosen in (split.test, order[:tested]), (split.train, order[tested:]):
            path.write_text(header + "".join(rows[row] for row in sorted(chosen)))
        splits.append(split)
    return splits
