"""The two PP-OCR networks that RapidOCR's wheel ships: one finds text, the other reads it.

They are run directly, because RapidOCR's own pipeline hides the place of each character and the
odds of a space, and pads every strip to one length.
"""

import os
import unicodedata
from functools import cache
from importlib.metadata import distribution

import cv2
import numpy as np
from numpy.typing import NDArray

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

# Rows, columns and the channels blue, green and red.
Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

STRIP_HEIGHT = 48
# The recogniser answers once for each frame of this many pixels along a strip.
FRAME_WIDTH = 8
# The detector takes pictures whose sides are multiples of this.
DETECTOR_STEP = 32
BLANK, SPACE = 0, -1

_DETECTOR = "PP-OCRv6_det_small.onnx"
_RECOGNISER = "PP-OCRv6_rec_small.onnx"

# Documents are read side by side in processes, so threads would only compete.
cv2.setNumThreads(1)


def text_odds(pixels: Pixels) -> Floats:
    """For each pixel, the odds that it lies in the core of a line of text."""
    return np.asarray(_run(_DETECTOR, pixels)[0])


def character_odds(strip: Pixels) -> Floats:
    """For each frame of a strip, the odds of each character of `alphabet`."""
    odds = _run(_RECOGNISER, strip)[:, _latin_classes()]
    # A bar is a table's rule, which parts words as a space does.
    bar = alphabet().index("|")
    odds[:, SPACE] += odds[:, bar]
    odds[:, bar] = 0
    return odds


@cache
def alphabet() -> list[str]:
    characters = _characters()
    return [characters[index] for index in _latin_classes()]


def _characters() -> list[str]:
    listed = _session(_RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


@cache
def _latin_classes() -> NDArray[np.intp]:
    """Leaving out other scripts keeps their look-alikes out of amounts and identifiers."""
    return np.flatnonzero(
        [
            character < "ƀ"
            or character in "ȘșȚț–—‘’“”•™"
            or unicodedata.category(character) == "Sc"
            for character in _characters()
        ]
    )


def _run(network: str, pixels: Pixels) -> Floats:
    batch = cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5, 127.5, 127.5))
    return np.asarray(_session(network).run(None, {"x": batch})[0][0])


@cache
def _session(network: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Every input has another size, so plans for memory would pile up unused.
    options.enable_mem_pattern = False
    # The detector needs hundreds of megabytes for a moment, which an arena would never give back.
    options.enable_cpu_mem_arena = network != _DETECTOR
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{network}")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
