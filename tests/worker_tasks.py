"""Tasks for test_workers.py, in a module that a spawned worker imports quickly."""

import os
import subprocess
import sys
from pathlib import Path

marked = False  # set in a parent, it is seen only by forked workers


def echo(context: object, item: object) -> tuple[object, object, int]:
    return context, item, os.getpid()


def is_forked(context: object, item: object) -> bool:
    return marked


def fail(error: Exception | None, item: int) -> int:
    if item < 3:
        return item
    if error is None:
        os._exit(1)
    raise error


def touch(folder: Path, item: int) -> None:
    (folder / str(item)).touch()


def hang(context: object, item: object) -> None:
    subprocess.run([sys.executable, "-S", "-c", "import os, time; os.write(1, b'busy\\n'); time.sleep(120)"])
