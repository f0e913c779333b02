"""Running the install's own commands, with their times."""

import os
import subprocess
import sys
import time


def run(*arguments: str) -> None:
    """Prints the last line of the command's output, and how long it took."""
    started, before = time.monotonic(), os.times()
    command = [sys.executable, "-m", "cloudscan_web", *arguments]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    wall, after = time.monotonic() - started, os.times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    print(f"{arguments[0]}: {wall:.0f} s, {cpu:.0f} s of CPU. {output.splitlines()[-1]}")
