"""Runs the program."""

import csv
import io
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import CHECK_COLUMNS, note_check


@dataclass
class Engine:
    """The program, working on one database."""

    program: str
    database: Path
    log: Path
    # The kind of kernel to force, if any.
    kernel: str = ""

    def output(self, form: str, *arguments: str) -> str:
        command = [self.program, *arguments, "--db", str(self.database), "--format", form]
        environment = {**os.environ, "CHOMP_KERNEL": self.kernel}
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, env=environment)
        if done.returncode != 0:
            raise SystemExit(f"{done.stdout}`{' '.join(command)}` failed; its tables are kept for the next run")
        return done.stdout

    def ask(self, *arguments: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.output("csv", *arguments))))

    def report(self, *arguments: str) -> Any:
        """The JSON of a command that prints one object."""
        return json.loads(self.output("json", *arguments))

    def ask_and_log(self, *arguments: str) -> list[dict[str, str]]:
        def cpu_seconds() -> float:
            return os.times().children_user + os.times().children_system

        start, cpu_start = time.monotonic(), cpu_seconds()
        result = self.ask(*arguments)
        times = {"seconds": round(time.monotonic() - start, 1), "cpu_seconds": round(cpu_seconds() - cpu_start, 1)}
        with self.log.open("a") as file:
            print(json.dumps({"job": self.database.name, "command": arguments, **times, "result": result}), file=file)
        return result

    def solve(self, *arguments: str) -> None:
        self.ask_and_log("solve", *arguments, "--dry-run")
        self.ask_and_log("solve", *arguments)

    def verify(self, samples: int, output: Path) -> None:
        """Reads every checksum and re-derives every opening, whatever the sample, and notes the figures."""
        gigabytes = int(self.ask_and_log("info")[0]["database_bytes"]) / 1e9
        [checked] = self.ask_and_log("verify", "--deep", "--sample", str(samples))
        counts = [checked[column] for column in CHECK_COLUMNS[3:]]
        note_check(output / "checks.csv", [self.database.name, f"{gigabytes:.1f}", str(samples), *counts])
