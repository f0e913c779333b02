"""Where the install keeps its pages and its state. Importing this creates nothing."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_INSTALLED = (_PACKAGE / "templates").is_dir()
_DEFAULT_DATA_DIR = "~/.local/share/cloudscan" if _INSTALLED else _PACKAGE.parent / "data"

ASSETS_DIR = _PACKAGE if _INSTALLED else _PACKAGE.parent
DATA_DIR = Path(os.environ.get("CLOUDSCAN_DATA_DIR") or _DEFAULT_DATA_DIR).expanduser().resolve()
SECRET_KEY_FILE = DATA_DIR / "secret_key"


def create_data_dir() -> None:
    """Make the data folder and its secret key, readable by this user alone."""
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    if SECRET_KEY_FILE.exists():
        return
    # Linking a finished file means that racing commands agree on one whole key.
    with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft:
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            SECRET_KEY_FILE.hardlink_to(draft.name)


def read_secret_key() -> str:
    """The generated key. Empty before the first run, which makes Django refuse to sign."""
    return SECRET_KEY_FILE.read_text() if SECRET_KEY_FILE.exists() else ""
