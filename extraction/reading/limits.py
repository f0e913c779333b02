"""How much one file may ask of the reader. Each limit is above what real invoices need."""

from extraction.errors import UnreadableError

MAX_BYTES = 100 * 1024 * 1024
MAX_PAGES = 500
MAX_PIXELS = 150_000_000
MAX_CHARACTERS_A_PAGE = 200_000


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise UnreadableError(
            "too_large",
            f"The file is larger than the limit of {MAX_BYTES // 2**20} MB. "
            "Split it, or scan it at a lower resolution.",
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnreadableError(
            "too_many_pages", f"The file has more than the limit of {MAX_PAGES} pages. Split it."
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> UnreadableError:
    return UnreadableError(
        "too_many_pixels",
        f"A picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels. "
        "Scan it at a lower resolution.",
    )


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS_A_PAGE:
        raise UnreadableError(
            "too_much_text",
            f"A page has more than the limit of {MAX_CHARACTERS_A_PAGE:,} characters.",
        )
