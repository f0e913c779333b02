"""Documents typed as text: each character has a fixed width, and two spaces part columns."""

import re
from textwrap import dedent

from extraction.document import Box, Document, Page, Word, group_lines
from extraction.features import describe

WIDTH, HEIGHT = 600, 800
CHARACTER, SIZE, LEADING = 6, 10, 12


def typed(*pages, ocr=False):
    """The features of a document with these pages."""
    return describe(
        Document(
            tuple(
                Page(
                    number, WIDTH, HEIGHT, group_lines(_words(text, ocr)), "ocr" if ocr else "text"
                )
                for number, text in enumerate(pages, 1)
            )
        )
    )


def _words(text, ocr):
    for row, line in enumerate(dedent(text).strip("\n").splitlines()):
        for match in re.finditer(r"\S+", line):
            left, right, top = match.start() * CHARACTER, match.end() * CHARACTER, row * LEADING
            box = Box(left / WIDTH, top / HEIGHT, right / WIDTH, (top + SIZE) / HEIGHT)
            yield Word(match[0], left, top, right, top + SIZE, box, ocr=ocr)
