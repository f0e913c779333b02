"""Step 6, the document builder: UBL out. Also UBL and CII in."""

from extraction.ubl.merging import merge
from extraction.ubl.reader import attached_pdf, from_xml, read_e_invoice
from extraction.ubl.rules import Conformance, conformance
from extraction.ubl.writer import to_ubl

__all__ = [
    "Conformance",
    "attached_pdf",
    "conformance",
    "from_xml",
    "merge",
    "read_e_invoice",
    "to_ubl",
]
