"""Reads the CSV files of results/. A missing file, column, row or value is an error."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Cell = int | float | str


class MissingValue(Exception):
    pass


def parse_cell(text: str) -> Cell:
    for kind in (int, float):
        try:
            number: int | float = kind(text)
            return number
        except ValueError:
            pass
    return text


@dataclass(frozen=True)
class Table:
    """Rows of a result file, as in `results('fits').where(seed=1).mse`."""

    described_as: str
    records: list[dict[str, Cell]]

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator["Table"]:
        """Each row, as a table of its own."""
        return (Table(self.described_as, [row]) for row in self.records)

    def __getitem__(self, column: str) -> Cell:
        """The one value that the rows have in this column."""
        values = self.distinct(column)
        if len(values) != 1:
            raise MissingValue(f"{self.described_as}: {len(values)} values of {column}, not one")
        value = values[0]
        if value == "" or (isinstance(value, float) and math.isnan(value)):
            raise MissingValue(f"{self.described_as}: {column} is empty")
        return value

    __getattr__ = __getitem__

    def number(self, column: str) -> float:
        return float(self[column])

    def column(self, column: str) -> list[Cell]:
        if self.records and column not in self.records[0]:
            raise MissingValue(f"{self.described_as}: no column {column}")
        return [row[column] for row in self.records]

    def numbers(self, column: str) -> list[float]:
        return [row.number(column) for row in self]

    def distinct(self, column: str) -> list[Cell]:
        return list(dict.fromkeys(self.column(column)))

    def where(self, **wanted: Cell) -> "Table":
        kept = [row.records[0] for row in self
                if all(row.column(key) == [value] for key, value in wanted.items())]
        return Table(f"{self.described_as} {wanted}", kept)

    def having(self, column: str) -> "Table":
        """The rows whose cell in this column is not empty."""
        kept = [row.records[0] for row in self if row.column(column) != [""]]
        return Table(self.described_as, kept)

    def least(self, column: str) -> "Table":
        return min(self, key=lambda row: row.number(column))

    def most(self, column: str) -> "Table":
        return max(self, key=lambda row: row.number(column))


def results(name: str) -> Table:
    """The file results/NAME.csv."""
    path = ROOT / "results" / f"{name}.csv"
    if not path.is_file():
        raise MissingValue(f"results/{name}.csv does not exist")
    with path.open(newline="", encoding="utf-8") as file:
        rows = [{key: parse_cell(text) for key, text in row.items()}
                for row in csv.DictReader(file)]
    return Table(f"results/{name}.csv", rows)
