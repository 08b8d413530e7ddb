"""Builds the report from its one source and results/.

Usage: report.py markdown|pandoc OUTPUT TRACE...

`markdown` suits a repository page, and `pandoc` is the input of the PDF. A trace is
`FIGURE,SCRIPT,DATA FILES,COMMAND`, as the Makefile declares each figure.
"""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from jinja2 import Template

import bibliography
from formatting import grid
from results import ROOT
from template import ENVIRONMENT


class Trace(NamedTuple):
    figure: str
    script: str
    data: str
    command: str


class Report:
    """What the source calls to place and number its figures, tables and references."""

    def __init__(self, pandoc: bool, traces: list[Trace], labels: Mapping[str, str] | None):
        self.pandoc = pandoc
        self.traces = {trace.figure: trace for trace in traces}
        # None in the first pass, which finds them.
        self.labels = labels
        self.figures: list[str] = []
        self.tables: list[str] = []
        self.cited: set[str] = set()
        self.referred: set[str] = set()

    def found_labels(self) -> dict[str, str]:
        return {name: f"{kind}\N{NO-BREAK SPACE}{number}"
                for kind, names in (("Figure", self.figures), ("Table", self.tables))
                for number, name in enumerate(names, 1)}

    def ref(self, name: str) -> str:
        self.referred.add(name)
        return self.label(name)

    def label(self, name: str) -> str:
        return "" if self.labels is None else self.labels[name]

    def title(self, text: str) -> str:
        return f'---\ntitle: "{text}"\n---' if self.pandoc else f"# {text}"

    def figure(self, name: str, caption: str) -> str:
        self.figures.append(self.traces[name].figure)
        if self.pandoc:
            return f"![{caption}](plots/figures/{name}.pdf)"
        image = f"![{self.label(name)}](../../plots/figures/{name}.svg)"
        return f"{image}\n\n**{self.label(name)}.** {caption}"

    def caption(self, name: str, text: str) -> str:
        """Stands before its table."""
        self.tables.append(name)
        return f"Table: {text}" if self.pandoc else f"**{self.label(name)}.** {text}"

    def cite(self, *keys: str) -> str:
        self.cited.update(keys)
        if self.pandoc:
            return f"[{'; '.join('@' + key for key in keys)}]"
        return f"({'; '.join(map(bibliography.citation, keys))})"

    def cite_year(self, key: str) -> str:
        """After the authors' names in the text."""
        self.cited.add(key)
        return f"[-@{key}]" if self.pandoc else f"({bibliography.year(key)})"

    def references(self) -> str:
        return "::: {#refs}\n:::" if self.pandoc else bibliography.references(self.cited)

    def link(self, text: str, path: str) -> str:
        if not (ROOT / path).exists():
            raise FileNotFoundError(path)
        return text if self.pandoc else f"[{text}](../../{path})"

    def trace_table(self) -> str:
        def row(number: int, trace: Trace) -> list[str]:
            data = [self.link(name, f"results/{name}") for name in trace.data.split()]
            script = self.link(trace.script, f"plots/{trace.script}")
            return [str(number), script, ", ".join(data), trace.command.removeprefix("make ")]

        return grid([["Fig.", "Script", "Data", "Make target"],
                     *(row(n, self.traces[name]) for n, name in enumerate(self.figures, 1))])

    def render(self, source: Template) -> str:
        calls: list[Callable[..., str]] = [self.ref, self.title, self.figure, self.caption,
                                           self.cite, self.cite_year, self.references,
                                           self.link, self.trace_table]
        return str(source.render({call.__name__: call for call in calls}))


def build(source: Template, pandoc: bool, traces: list[Trace]) -> str:
    draft = Report(pandoc, traces, None)
    draft.render(source)
    if unused := draft.found_labels().keys() - draft.referred:
        raise ValueError(f"the text never refers to {', '.join(sorted(unused))}")
    return Report(pandoc, traces, draft.found_labels()).render(source)


def main() -> None:
    form, output, *arguments = sys.argv[1:]
    traces = [Trace(*argument.split(",")) for argument in arguments]
    text = build(ENVIRONMENT.get_template("report.md.in"), form == "pandoc", traces)
    Path(output).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
