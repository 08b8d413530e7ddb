"""The report's BibTeX file as Markdown. In the PDF, pandoc does this."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import pybtex.database

from formatting import listing
from results import ROOT


@cache
def entries() -> Any:
    return pybtex.database.parse_file(ROOT / "docs/report/references.bib").entries


def plain(text: str) -> str:
    return text.replace("{", "").replace("}", "").replace("\\&", "&").replace("--", "–")


def surnames(key: str) -> list[str]:
    return [plain(" ".join(person.prelast_names + person.last_names))
            for person in entries()[key].persons["author"]]


def year(key: str) -> str:
    return str(entries()[key].fields.get("year", "n.d."))


def citation(key: str) -> str:
    """As in Moody and Darken 1989."""
    names = surnames(key)
    return f"{names[0] + ' et al.' if len(names) > 3 else listing(names)} {year(key)}"


def reference(key: str) -> str:
    fields = {name: plain(text) for name, text in entries()[key].fields.items()}
    source = [fields[name] for name in ("journal", "booktitle", "howpublished", "note", "publisher",
                                        "volume", "pages") if name in fields]
    address = f"https://doi.org/{fields['doi']}" if "doi" in fields else fields.get("url")
    return (f"- {listing(surnames(key))} ({year(key)}). *{fields['title']}.*"
            + (f" {', '.join(source)}." if source else "") + (f" <{address}>" if address else ""))


def references(keys: Iterable[str]) -> str:
    return "\n".join(sorted(map(reference, keys), key=str.casefold))
