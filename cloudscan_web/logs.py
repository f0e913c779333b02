"""Log lines that text from outside cannot forge."""

import logging


class SafeFormatter(logging.Formatter):
    """Only the first line of a record starts at the margin, and none can steer a terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return "\n    ".join(map(_escaped, super().format(record).split("\n")))


def _escaped(line: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)
