"""Quick calls into pdfium, for the loops that run once a character or once a drawn object."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as raw

_INT, _ADDRESS = ctypes.c_int, ctypes.c_void_p


def address(handle: Any) -> int:
    return ctypes.cast(handle, _ADDRESS).value or 0


def _untyped(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The same C function, taking plain addresses and keeping the GIL, which is much quicker."""
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


char_code = _untyped(raw.FPDFText_GetUnicode, ctypes.c_uint, _ADDRESS, _INT)
char_box = _untyped(raw.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
char_origin = _untyped(raw.FPDFText_GetCharOrigin, _INT, _ADDRESS, _INT, _ADDRESS, _ADDRESS)
char_object = _untyped(raw.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT)
char_size = _untyped(raw.FPDFText_GetFontSize, ctypes.c_double, _ADDRESS, _INT)
char_matrix = _untyped(raw.FPDFText_GetMatrix, _INT, _ADDRESS, _INT, _ADDRESS)
char_is_generated = _untyped(raw.FPDFText_IsGenerated, _INT, _ADDRESS, _INT)
char_is_unmapped = _untyped(raw.FPDFText_HasUnicodeMapError, _INT, _ADDRESS, _INT)

page_object_count = _untyped(raw.FPDFPage_CountObjects, _INT, _ADDRESS)
page_object = _untyped(raw.FPDFPage_GetObject, _ADDRESS, _ADDRESS, _INT)
form_object_count = _untyped(raw.FPDFFormObj_CountObjects, _INT, _ADDRESS)
form_object = _untyped(raw.FPDFFormObj_GetObject, _ADDRESS, _ADDRESS, ctypes.c_ulong)
object_type = _untyped(raw.FPDFPageObj_GetType, _INT, _ADDRESS)
object_bounds = _untyped(raw.FPDFPageObj_GetBounds, _INT, *[_ADDRESS] * 5)
object_matrix = _untyped(raw.FPDFPageObj_GetMatrix, _INT, _ADDRESS, _ADDRESS)
set_object_shown = _untyped(raw.FPDFPageObj_SetIsActive, _INT, _ADDRESS, _INT)
path_segment_count = _untyped(raw.FPDFPath_CountSegments, _INT, _ADDRESS)
picture_size = _untyped(raw.FPDFImageObj_GetImagePixelSize, _INT, _ADDRESS, _ADDRESS, _ADDRESS)
text_font = _untyped(raw.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS)
text_mode = _untyped(raw.FPDFTextObj_GetTextRenderMode, _INT, _ADDRESS)
