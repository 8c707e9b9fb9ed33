#!/usr/bin/env python3
"""Times each kernel on one thread, and scales its constant in src/kernel/fitted.rs so that the estimate matches.

Run it on an idle machine with AVX2, with a `chomp` that was built from the constants as they stand.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

FITTED = Path(__file__).parents[1] / "src" / "kernel" / "fitted.rs"
# For each constant, jobs that spend nearly all their time in its kernel.
JOBS = {
    "GRID_LOSSES": ["18x19", "10x36"],
    "GRID_SHAPE_LOSSES": ["21x22@8:8 --shape", "19x30@6:7 --shape"],
    "ELL_LOSSES": ["100x100@4:4 --shape", "800x800@3:3 --shape", "36x36@5:5 --shape"],
    "GRID_VALUES": ["15x15 --grundy"],
    "STRIP_LOSSES": ["3x25000", "4x1200"],
    "STRIP_VALUES": ["3x700 --grundy", "5x90 --grundy"],
    "POSET_LOSSES": ["5x5x5", "3x4x12"],
    "POSET_VALUES": ["4x5x5 --grundy"],
}


def measured_over_estimated(chomp: str, job: str) -> float:
    with tempfile.TemporaryDirectory() as directory:
        command = [chomp, "solve", *job.split(), "--threads", "1", "--db", directory, "--format", "json"]
        estimated = float(json.loads(subprocess.check_output([*command, "--dry-run"]))["estimated_seconds"])
        start = time.monotonic()
        subprocess.run(command, check=True, capture_output=True)
        measured = time.monotonic() - start
    print(f"{job}: {measured:.1f} s, estimated at {estimated:.1f} s")
    return measured / estimated


def scaled(source: str, name: str, factor: float) -> str:
    source, count = re.subn(rf"(?<=const {name}: f64 = )[\d.]+", lambda old: f"{float(old[0]) * factor:.1f}", source)
    if count != 1:
        raise SystemExit(f"{FITTED} has no constant {name}; mend JOBS in this script")
    return source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chomp", default="chomp", help="the program to time")
    parser.add_argument("--dry-run", action="store_true", help="print the new constants, and leave the file alone")
    arguments = parser.parse_args()
    source = FITTED.read_text()
    for name, jobs in JOBS.items():
        factors = [measured_over_estimated(arguments.chomp, job) for job in jobs]
        source = scaled(source, name, statistics.geometric_mean(factors))
    if arguments.dry_run:
        print(source)
    else:
        FITTED.write_text(source)


if __name__ == "__main__":
    main()
