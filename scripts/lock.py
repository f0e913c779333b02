"""Writes requirements.txt from pyproject.toml. Locked versions stay, unless --upgrade is given."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements.txt"
HEADER = "# Generated from pyproject.toml by `.venv/bin/python scripts/lock.py`. Do not edit.\n"
# The project itself, and what only torch's CUDA build needs.
UNLOCKED = ("cloudscan-web", "nvidia-", "cuda-", "triton")


def resolve(*, upgrade: bool) -> dict[str, str]:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--ignore-installed"]
    if LOCK.exists() and not upgrade:
        command += ["--constraint", str(LOCK)]
    report = subprocess.check_output([*command, "--report", "-", f"{ROOT}[dev,trees]"])
    packages = [item["metadata"] for item in json.loads(report)["install"]]
    # Without its local part (+cpu), a version is met by whichever build the index has.
    return {canonicalize_name(each["name"]): Version(each["version"]).public for each in packages}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions")
    versions = resolve(upgrade=parser.parse_args().upgrade)
    pins = [
        f"{name}=={versions[name]}\n" for name in sorted(versions) if not name.startswith(UNLOCKED)
    ]
    LOCK.write_text(HEADER + "".join(pins))


if __name__ == "__main__":
    main()
