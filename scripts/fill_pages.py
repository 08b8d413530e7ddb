"""Fills the README and the pages of docs/ from results/, in place.

The text between these two lines becomes the macro NAME of docs/report/passages.md.in:

    <!-- fill NAME -->
    <!-- end -->
"""

import re

from jinja2 import Template

from results import ROOT
from template import ENVIRONMENT

BLOCK = re.compile(r"^(<!-- fill (\w+) -->\n).*?^(<!-- end -->)$", re.DOTALL | re.MULTILINE)


def fill_page(text: str, passages: Template) -> str:
    def fill(block: re.Match[str]) -> str:
        return f"{block[1]}\n{getattr(passages.module, block[2])().strip()}\n\n{block[3]}"

    return BLOCK.sub(fill, text)


def main() -> None:
    passages = ENVIRONMENT.get_template("passages.md.in")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        if (filled := fill_page(text, passages)) != text:
            page.write_text(filled, encoding="utf-8")


if __name__ == "__main__":
    main()
