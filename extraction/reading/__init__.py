"""Step 1 of the engine, the text extractor: a file in, words with their positions out."""

from extraction.reading.formats import sniff
from extraction.reading.reader import attachments, needs_ocr, read, read_again

__all__ = ["attachments", "needs_ocr", "read", "read_again", "sniff"]
