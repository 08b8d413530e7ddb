"""Fills `{{ EXPRESSION }}` and `{{ EXPRESSION :: FORMAT }}` in the project's own pages.

An expression is Python, over the names below. `{% STATEMENTS %}` defines more, or asserts what the
text says, and leaves nothing behind. Whatever fails in either fails the page.
"""

import re
import statistics
import textwrap

import formatting
from claims import check_lines, published_lines
from results import results

PLACEHOLDER = re.compile(r"\{%(?P<code>.*?)%\}\n?|\{\{ (?P<value>.*?)(?: :: (?P<format>\S+))? \}\}",
                         re.DOTALL)


class TemplateError(Exception):
    pass


def standard_names() -> dict[str, object]:
    return {
        "results": results,
        "table": formatting.table,
        "power": formatting.power,
        "duration": formatting.duration,
        "listing": formatting.listing,
        "mean": statistics.fmean,
        "median": statistics.median,
        "claims_table": lambda: formatting.grid(published_lines()[0], published_lines()[1:]),
        "checks_table": lambda: formatting.grid(check_lines()[0], check_lines()[1:]),
    }


def fill(text: str, names: dict[str, object]) -> str:
    def replace(match: re.Match[str]) -> str:
        try:
            if match["code"] is not None:
                exec(textwrap.dedent(match["code"]), names)
                return ""
            return format(eval(f"({match['value']})", names), match["format"] or "")
        except Exception as error:
            source = textwrap.shorten(match[0], 200)
            raise TemplateError(f"{type(error).__name__}: {error}, in {source}") from error

    return PLACEHOLDER.sub(replace, text)
