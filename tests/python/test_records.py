"""The script behind the bundled records, on small jobs. It runs the program that `cargo build` makes."""

import importlib.util
import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CHOMP = str(ROOT / "target" / "debug" / "chomp")

spec = importlib.util.spec_from_file_location("records", ROOT / "scripts" / "records.py")
records = importlib.util.module_from_spec(spec)
spec.loader.exec_module(records)

JOBS = [
    records.Job("flat", [(6, 13)], 50),
    records.Job("boxes", [(3, 3, 3), (3, 3, 4)], 50),
    records.Job("values", [(3, 30)], 50, grundy=True),
]


def test_a_run_from_nothing_gives_the_bundled_rows_and_resumes_without_the_program(tmp_path):
    records.complete(JOBS, CHOMP, tmp_path / "work", tmp_path / "first")
    found = records.read(tmp_path / "first")
    assert found.items() <= records.read(ROOT / "data").items()
    assert found["openings", (6, 13)] == ["4:12 5:9"]
    assert {("grundy", (3, 30)), ("counts", (3, 3, 4))} <= found.keys()

    log = [json.loads(line) for line in (tmp_path / "work" / "log.jsonl").read_text().splitlines()]
    assert log[0]["command"] == ["solve", "6x13", "--dry-run"]
    assert [entry["result"][0]["ok"] for entry in log if entry["command"][0] == "verify"] == ["true"] * 3
    assert not [path for path in (tmp_path / "work").iterdir() if path.is_dir()]

    records.complete(JOBS, "no such program", tmp_path / "work", tmp_path / "second")
    assert records.read(tmp_path / "second") == found


def test_a_difference_stops_the_run_and_keeps_the_tables_and_the_old_rows(tmp_path):
    old = {("openings", (6, 13)): ["4:12"]}
    records.write(old, tmp_path)
    with pytest.raises(SystemExit, match="disagree on the openings of 6x13"):
        records.complete(JOBS, CHOMP, tmp_path / "work", tmp_path)
    assert records.read(tmp_path) == old
    assert (tmp_path / "work" / "flat").is_dir()
