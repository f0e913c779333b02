"""Picture files, as the upright RGB pages that OCR reads and the viewer shows."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence
from PIL.TiffImagePlugin import TiffImageFile

from extraction.document import Page, PaymentCode
from extraction.errors import UnreadableError
from extraction.reading import limits
from extraction.reading.codes import find_codes
from extraction.reading.geometry import A4, scale_to_fit
from extraction.reading.without_ocr import check_ocr_is_allowed

# About 250 dots an inch on A4. More costs time and memory, and reads no better.
PAGE_PIXELS = 6_000_000
_STRIP_ROWS = 100
_DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError)
_NEW_SUBFILE_TYPE, _IS_THUMBNAIL = 254, 1

# Pillow warns from 89 megapixels on, which our own limit allows.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def read_picture(
    number: int, picture: Image.Image, *, closely: bool = False
) -> tuple[Page, list[PaymentCode]]:
    check_ocr_is_allowed()
    from extraction.reading.ocr.page import CLOSE, QUICK, read_sheet

    sheet = read_sheet(picture, CLOSE if closely else QUICK)
    return sheet.page(number, "ocr"), find_codes(number, picture)


def as_pdf(path: Path) -> bytes:
    """A picture file as a PDF that shows each page as it was read, so that boxes fit."""
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    output = BytesIO()
    canvas = Canvas(output, invariant=True)
    for picture in picture_pages(path):
        scale = scale_to_fit(picture.size, A4[0] * A4[1])
        size = (picture.width * scale, picture.height * scale)
        jpeg = BytesIO()
        picture.save(jpeg, "JPEG", quality=85)
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(jpeg), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def picture_pages(path: Path) -> Iterator[Image.Image]:
    """Each page in turn. The limits are checked for all pages before any is decoded."""
    with _refusing_damage(), Image.open(path, formats=("JPEG", "PNG", "TIFF", "WEBP")) as file:
        frames = _page_frames(file)
        for frame in frames:
            file.seek(frame)
            page = _as_shown(file)
            if frame == frames[-1]:
                # The picture at its full size is not to stay in memory while its page is read.
                file.close()
            yield page


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise limits.too_many_pixels() from error
    except _DECODING_ERRORS as error:
        raise UnreadableError(
            "damaged", "This picture is damaged or cut short. Scan or download it again."
        ) from error


def _page_frames(file: Image.Image) -> list[int]:
    """Only a TIFF has pages. Other formats' further frames are previews or animation."""
    limits.check_pixels(*file.size)
    if not isinstance(file, TiffImageFile):
        return [0]
    frames = []
    for index, _ in enumerate(ImageSequence.Iterator(file)):
        limits.check_pages(index + 1)
        limits.check_pixels(*file.size)
        if not file.tag_v2.get(_NEW_SUBFILE_TYPE, 0) & _IS_THUMBNAIL:
            frames.append(index)
    return frames or [0]


def _as_shown(file: Image.Image) -> Image.Image:
    scale = min(1.0, scale_to_fit(file.size, PAGE_PIXELS))
    # A JPEG can be decoded at a fraction of its size.
    file.draft(None, (math.ceil(file.width * scale), math.ceil(file.height * scale)))
    file.load()
    factor = int(1 / scale_to_fit(file.size, PAGE_PIXELS))
    picture = _reduced(file, factor) if factor > 1 else _in_plain_mode(file)
    width, height = picture.width, picture.height * _pixel_aspect(file)
    scale = min(1.0, scale_to_fit((width, height), PAGE_PIXELS))
    size = (math.ceil(width * scale), math.ceil(height * scale))
    picture = ImageOps.exif_transpose(picture.resize(size, Image.Resampling.HAMMING))
    page = Image.new("RGB", picture.size, "white")
    page.paste(picture, mask=picture if picture.mode in ("RGBA", "LA") else None)
    return page


def _reduced(file: Image.Image, factor: int) -> Image.Image:
    """Strip by strip, since each step on the whole of a large picture would copy it."""
    mode = _in_plain_mode(file.crop((0, 0, 1, 1))).mode
    small = Image.new(mode, (math.ceil(file.width / factor), math.ceil(file.height / factor)))
    for top in range(0, file.height, _STRIP_ROWS * factor):
        strip = file.crop((0, top, file.width, min(top + _STRIP_ROWS * factor, file.height)))
        small.paste(_in_plain_mode(strip).reduce(factor), (0, top // factor))
    small.info = file.info
    return small


def _in_plain_mode(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256).convert("L")
    if picture.has_transparency_data and picture.mode not in ("RGBA", "LA"):
        return picture.convert("RGBA")
    if picture.mode in ("1", "P"):
        return picture.convert("L" if picture.mode == "1" else "RGB")
    return picture


def _pixel_aspect(file: Image.Image) -> float:
    """A fax has half as many rows to the inch as columns."""
    across, down = map(float, file.info.get("dpi", (1, 1)))
    return across / down if down and 0.25 <= across / down <= 4 else 1.0
