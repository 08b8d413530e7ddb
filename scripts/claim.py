"""One line of the table of published claims, or of our own checks."""

from typing import NamedTuple


class Claim(NamedTuple):
    statement: str
    expected: str
    measured: str
    holds: bool
