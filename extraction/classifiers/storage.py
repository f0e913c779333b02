"""A model as one safetensors file, which unlike a pickle cannot run code when it is loaded."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

Arrays = Mapping[str, NDArray[Any]]


def write(path: Path, arrays: Arrays, **about: object) -> None:
    contiguous = {name: np.ascontiguousarray(each) for name, each in arrays.items()}
    save_file(contiguous, path, metadata={"about": json.dumps(about)})


def read(path: Path) -> tuple[Arrays, dict[str, Any]]:
    with safe_open(path, "numpy") as file:
        return load_file(path), json.loads(file.metadata()["about"])
