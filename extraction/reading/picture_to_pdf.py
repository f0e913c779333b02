"""A program that prints a picture file as a PDF, for callers that cannot spare the memory."""

import sys
from pathlib import Path

from extraction.errors import UnreadableError
from extraction.reading.pictures import as_pdf

if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(as_pdf(Path(sys.argv[1])))
    except UnreadableError:
        sys.exit(1)
