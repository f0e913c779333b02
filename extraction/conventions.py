"""Find out from a document's own words how it writes amounts, dates and currencies."""

import re
from collections import Counter

from extraction.document import Document
from extraction.parsers.conventions import Conventions
from extraction.parsers.currencies import CODES

__all__ = ["Conventions", "infer_conventions"]


def infer_conventions(document: Document) -> Conventions:
    text = "\n".join(" ".join(w.text for w in line) for p in document.pages for line in p.lines)
    marks = Counter(re.findall(r"[0-9]([.,])[0-9]{2}(?![.,/-]?[0-9])", text))
    orders = Counter(
        int(a) > 12
        for a, _, b in re.findall(r"\b([0-9]{1,2})([./-])([0-9]{1,2})\2[0-9]{2,4}\b", text)
        if (int(a) > 12) != (int(b) > 12)
    )
    codes = Counter(code for code in re.findall(r"\b[A-Z]{3}\b", text) if code in CODES)
    return Conventions(
        decimal_mark=marks.most_common(1)[0][0] if marks else None,
        day_first=orders.most_common(1)[0][0] if orders else None,
        ocr=document.ocr,
        currencies=tuple(code for code, _ in codes.most_common()),
    )
