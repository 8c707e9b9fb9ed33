#!/usr/bin/env python3
"""Times each kernel on one thread, and scales its constant in src/kernel/fitted.rs so that the estimate matches.

With --sweep it changes nothing. It then times seeded shapes on each kind of kernel, and fails unless the planner's choice
and its forecast are close for nearly all of them.

Run it on an idle machine with AVX2, with a `chomp` that was built from the constants as they stand.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from pathlib import Path

FITTED = Path(__file__).parents[1] / "src" / "kernel" / "fitted.rs"
# For each constant, jobs that spend nearly all their time in its kernel.
JOBS = {
    "GRID_LOSSES": ["18x19", "10x36"],
    "GRID_SHAPE_LOSSES": ["21x22@8:8 --shape", "19x30@6:7 --shape"],
    "GRID_VALUES": ["15x15 --grundy"],
    "THREE_ROW_LOSSES": ["3x40000 --openings-only"],
    "FIBRE_LOSSES": [f"{job} --shape --openings-only" for job in ["100x100@4:4", "800x800@3:3", "36x36@5:5", "4x1200"]],
    "FIBRE_VALUES": ["3x700 --grundy", "5x90 --grundy"],
    "POSET_LOSSES": ["5x5x5", "3x4x12"],
    "POSET_VALUES": ["4x5x5 --grundy"],
}
KERNELS = ["tiles", "fibres"]
# Nearly all shapes of a sweep must be within the first factor, and all within the second.
USUAL_FACTOR, USUAL_SHARE, WORST_FACTOR = 1.5, 0.95, 3.0

# The row lengths of a shape, for each scale from 1 on.
Growth = Callable[[float], list[int]]


class Program:
    def __init__(self, path: str) -> None:
        self.path = path

    def solve(self, job: str, kernel: str, flags: list[str], limit: float | None) -> bytes:
        with tempfile.TemporaryDirectory() as directory:
            command = [
                self.path,
                "solve",
                *job.split(),
                "--threads",
                "1",
                "--db",
                directory,
                "--format",
                "json",
                *flags,
            ]
            environment = {**os.environ, "CHOMP_KERNEL": kernel}
            return subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL, timeout=limit)

    def forecast(self, job: str, kernel: str = "") -> float:
        return float(json.loads(self.solve(job, kernel, ["--dry-run"], None))["estimated_seconds"])

    def seconds(self, job: str, kernel: str = "", limit: float | None = None) -> float:
        """Infinite if the kernel is slower than the limit, or has no room."""
        start = time.monotonic()
        try:
            self.solve(job, kernel, [], limit)
        except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
            if limit is None:
                raise
            return math.inf
        return time.monotonic() - start


def measured_over_estimated(chomp: Program, job: str) -> float:
    estimated = chomp.forecast(job)
    measured = chomp.seconds(job)
    print(f"{job}: {measured:.1f} s, estimated at {estimated:.1f} s")
    return measured / estimated


def scaled(source: str, name: str, factor: float) -> str:
    source, count = re.subn(rf"(?<=const {name}: f64 = )[\d.]+", lambda old: f"{float(old[0]) * factor:.1f}", source)
    if count != 1:
        raise SystemExit(f"{FITTED} has no constant {name}; mend JOBS in this script")
    return source


def refitted(chomp: Program) -> str:
    source = FITTED.read_text()
    for name, jobs in JOBS.items():
        factors = [measured_over_estimated(chomp, job) for job in jobs]
        source = scaled(source, name, statistics.geometric_mean(factors))
    return source


def ell(rng: random.Random) -> Growth:
    arms, legs = rng.randint(1, 7), rng.randint(1, 9)
    aspect = math.exp(rng.uniform(-1.3, 1.3))
    return lambda scale: [legs + math.ceil(scale * aspect)] * arms + [legs] * math.ceil(scale / aspect)


def hyperbola(rng: random.Random) -> Growth:
    power = rng.uniform(0.6, 1.4)
    return lambda scale: [length for row in range(1, 2000) if (length := int(scale / row**power)) > 0]


def steps(rng: random.Random) -> Growth:
    """A few rows and a few columns that grow, each at its own rate, round a corner that does not."""
    arms = sorted((rng.uniform(0.1, 1) for _ in range(rng.randint(1, 6))), reverse=True)
    legs = [rng.uniform(0.1, 1) for _ in range(rng.randint(0, 5))]

    def rows(scale: float) -> list[int]:
        below = [sum(scale * leg > row for leg in legs) for row in range(math.ceil(scale))]
        return [len(legs) + math.ceil(scale * arm) for arm in arms] + [length for length in below if length > 0]

    return rows


def bitten_board(rng: random.Random) -> Growth:
    rows = rng.randint(3, 14)
    full_rows, share = rng.randint(1, rows - 1), rng.uniform(0.3, 1)
    return lambda scale: [1 + int(scale)] * full_rows + [math.ceil(int(scale) * share)] * (rows - full_rows)


def job_of(rows: list[int]) -> str:
    runs = (f"{length}^{len(list(run))}" for length, run in groupby(rows))
    return ",".join(runs) + " --shape --openings-only"


def seeded_shapes(chomp: Program, seed: int, seconds: float) -> Iterator[str]:
    """Each is the first of its growth that is forecast to take 70% of these seconds."""
    rng = random.Random(seed)
    while True:
        growth = rng.choice([ell, ell, ell, hyperbola, steps, steps, bitten_board])(rng)
        scale = 2.0
        while scale < 50_000 and (forecast := chomp.forecast(job := job_of(growth(scale)))) < 0.7 * seconds:
            scale *= 1.04 if forecast > 0.02 * seconds else 1.2
        if 0.7 * seconds <= forecast <= 2 * seconds:
            yield job


def are_close(what: str, factors: list[float]) -> bool:
    share = sum(factor <= USUAL_FACTOR for factor in factors) / len(factors)
    print(f"{what}: {share:.1%} within {USUAL_FACTOR} times, the worst {max(factors):.2f} times")
    return share >= USUAL_SHARE and max(factors) <= WORST_FACTOR


def sweep(chomp: Program, count: int, seed: int) -> bool:
    choices, ratios = [], []
    for job in islice(seeded_shapes(chomp, seed, 1.0), count):
        forecast, chosen = chomp.forecast(job), chomp.seconds(job)
        # The kernel with the same forecast is the planner's own choice.
        others = [kernel for kernel in KERNELS if chomp.forecast(job, kernel) != forecast]
        best = min([chosen, *(chomp.seconds(job, kernel, limit=chosen) for kernel in others)])
        print(f"{job}: {chosen:.2f} s, forecast {forecast:.2f} s, best {best:.2f} s", flush=True)
        choices.append(chosen / best)
        ratios.append(chosen / forecast)
    machine = statistics.median(ratios)
    print(f"This machine takes {machine:.2f} times the forecast")
    forecasts = [max(ratio / machine, machine / ratio) for ratio in ratios]
    return all([are_close("The choice", choices), are_close("The forecast", forecasts)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chomp", default="chomp", help="the program to time")
    parser.add_argument("--dry-run", action="store_true", help="print the new constants, and leave the file alone")
    parser.add_argument("--sweep", type=int, metavar="SHAPES", help="check the planner on so many shapes of a second")
    parser.add_argument("--seed", type=int, default=1, help="of the sweep's shapes")
    arguments = parser.parse_args()
    chomp = Program(arguments.chomp)
    if arguments.sweep:
        raise SystemExit(0 if sweep(chomp, arguments.sweep, arguments.seed) else 1)
    source = refitted(chomp)
    if arguments.dry_run:
        print(source)
    else:
        FITTED.write_text(source)


if __name__ == "__main__":
    main()
