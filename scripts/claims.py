"""Prints the published claims and our own checks beside results/, and fails if one is false."""

import sys

from claim import Claim
from claims_reference import reference_claims
from claims_validation import validation_checks
from results import MissingValue


def lines(header: list[str], claims: list[Claim]) -> list[list[str]]:
    return [header, *([*claim[:3], "holds" if claim.holds else "FAILS"] for claim in claims)]


def published_lines() -> list[list[str]]:
    return lines(["Claim", "Published", "Reproduced", "Verdict"], reference_claims())


def check_lines() -> list[list[str]]:
    return lines(["Our own check", "Required", "Measured", "Verdict"], validation_checks())


def main() -> int:
    try:
        tables = [published_lines(), check_lines()]
    except MissingValue as error:
        sys.exit(f"claims: {error}; run make reproduce")
    for table in tables:
        widths = [max(map(len, column)) for column in zip(*table)]
        print()
        for line in table:
            print("  ".join(map(str.ljust, line, widths)).rstrip())
    return int(any("FAILS" in line for table in tables for line in table))


if __name__ == "__main__":
    sys.exit(main())
