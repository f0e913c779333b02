"""What a parser needs to know of the document that a text comes from."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Conventions:
    """How one document writes its values. `None` says that nothing on it decides."""

    decimal_mark: str | None = None
    day_first: bool | None = None
    # The best guess at the issuer's ISO 3166 code.
    country: str | None = None
    ocr: bool = False
    # The ISO 4217 codes that the document prints, the most frequent first.
    currencies: tuple[str, ...] = ()


UNKNOWN = Conventions()
