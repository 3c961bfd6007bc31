"""`python -m benchmarks [SECTION…]`. Maps and shots are drawn afresh for every run."""

import os
import platform
import resource
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import capacity, commands, doors, evaluations, events, scale, training, watching

SECTIONS = {
    "doors": doors.measure,
    "capacity": capacity.measure,
    "events": events.measure,
    "watching": watching.measure,
    "scale": scale.measure,
    "evaluations": evaluations.measure,
    "commands": commands.measure,
    "training": training.measure,
    "solver": lambda _: subprocess.run([sys.executable, "-m", "benchmarks.solver"], check=True),
}


def main(chosen: list[str]) -> None:
    if unknown := set(chosen) - set(SECTIONS):
        sys.exit(f"No section {', '.join(unknown)}. There are: {', '.join(SECTIONS)}.")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 16384), most_files))
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    print(f"{os.cpu_count()} cores, {versions}")
    for name in chosen or SECTIONS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
