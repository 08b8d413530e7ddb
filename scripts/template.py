"""The Jinja environment of the project's own pages. Whatever is missing or untrue raises."""

import statistics

import jinja2

import claims
import formatting
from results import ROOT, results


def require(condition: object) -> None:
    """Guards a statement of the text against results that contradict it."""
    if not condition:
        raise AssertionError("results/ contradicts the text")


ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ROOT / "docs/report"), undefined=jinja2.StrictUndefined,
    extensions=["jinja2.ext.do"], trim_blocks=True, keep_trailing_newline=True)
ENVIRONMENT.filters.update(fmt=format, median=statistics.median, power=formatting.power,
                           duration=formatting.duration, listing=formatting.listing)
ENVIRONMENT.globals.update(results=results, require=require, claims=claims,
                           grid=formatting.grid, table=formatting.table)
