"""Fills the README and the pages of docs/ from results/, in place.

A page holds blocks of this form, and the text before `<!-- end -->` is replaced:

    <!-- fill
    a Jinja template
    -->
    <!-- end -->
"""

import re

from results import ROOT
from template import ENVIRONMENT

BLOCK = re.compile(r"^(<!-- fill\n(.*?)^-->\n).*?^(<!-- end -->)$", re.DOTALL | re.MULTILINE)


def fill_page(text: str) -> str:
    def fill(block: re.Match[str]) -> str:
        return f"{block[1]}\n{ENVIRONMENT.from_string(block[2]).render()}\n{block[3]}"

    return BLOCK.sub(fill, text)


def main() -> None:
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        try:
            filled = fill_page(text)
        except Exception as error:
            error.add_note(f"in a block of {page.relative_to(ROOT)}")
            raise
        if filled != text:
            page.write_text(filled, encoding="utf-8")


if __name__ == "__main__":
    main()
