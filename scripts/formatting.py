"""Numbers, lists and tables as Markdown."""

from collections.abc import Callable, Iterable, Sequence

from results import MissingValue

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(value: float, digits: int = 1) -> str:
    """As in 3×10⁻⁵."""
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if int(exponent) == 0:
        return mantissa
    factor = "" if mantissa == "1" else f"{mantissa}×"
    return f"{factor}10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def duration(seconds: float) -> str:
    """With three digits, in the unit that suits it."""
    seconds = float(f"{seconds:.3g}")
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:g} {unit}"
    return f"{seconds / 1e-9:g} ns"


def listing(items: Iterable[object]) -> str:
    """As in 12, 15 and 20."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return words[0] if words else "none"
    return f"{', '.join(words[:-1])} and {words[-1]}"


def grid(rows: Iterable[Sequence[str]]) -> str:
    """A table of text, header first. Pandoc takes the columns' widths from the dashes."""
    lines = list(rows)
    widths = [max(min(max(map(len, column[1:])), 36), min(len(column[0]), 14)) + 2
              for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def table(rows: Iterable[object], header: list[str], caller: Callable[[object], str]) -> str:
    """For a Jinja call block, whose body gives one row's cells with | between them."""
    lines = [[cell.strip() for cell in caller(row).split("|")] for row in rows]
    if not lines:
        raise MissingValue(f"no rows for the table of {listing(header)}")
    return grid([header, *lines]) + "\n"
