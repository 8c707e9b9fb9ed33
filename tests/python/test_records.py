"""The script behind the bundled records, on small jobs. It runs the program that `cargo build` makes."""

import json
import subprocess
from pathlib import Path

import pytest
from recordkeeping import confirmations
from recordkeeping.contributions import Contribution
from recordkeeping.files import bites, read, write
from recordkeeping.referee import Refereeing
from recordkeeping.solves import Job
from recordkeeping.surveys import Survey
from records import complete

ROOT = Path(__file__).parents[2]
CHOMP = str(ROOT / "target" / "debug" / "chomp")

JOBS = [
    Job("flat", [(6, 13)], 50),
    Job("boxes", [(3, 3, 3), (3, 3, 4)], 50),
    Job("values", [(3, 30)], 50, grundy=True),
]
SURVEYS = [Survey((26, 26), (3, 3), 50), Survey((3, 3, 3), (2, 2, 2), 50)]


def test_a_run_from_nothing_gives_the_bundled_rows_and_resumes_without_the_program(tmp_path):
    complete(JOBS, CHOMP, tmp_path / "work", tmp_path / "first")
    found = read(tmp_path / "first")
    assert found.items() <= read(ROOT / "data").items()
    assert found["openings", (6, 13)] == ["4:12 5:9"]
    assert {("grundy", (3, 30)), ("counts", (3, 3, 4))} <= found.keys()

    log = [json.loads(line) for line in (tmp_path / "work" / "log.jsonl").read_text().splitlines()]
    assert log[0]["command"] == ["solve", "6x13", "--dry-run"]
    assert [entry["result"][0]["ok"] for entry in log if entry["command"][0] == "verify"] == ["true"] * 3
    assert not [path for path in (tmp_path / "work").iterdir() if path.is_dir()]

    complete(JOBS, "no such program", tmp_path / "work", tmp_path / "second")
    assert read(tmp_path / "second") == found


def test_a_difference_stops_the_run_and_keeps_the_tables_and_the_old_rows(tmp_path):
    old = {("openings", (6, 13)): ["4:12"]}
    write(old, tmp_path)
    with pytest.raises(SystemExit, match="disagree on the openings of 6x13"):
        complete(JOBS, CHOMP, tmp_path / "work", tmp_path)
    assert read(tmp_path) == old
    assert (tmp_path / "work" / "flat").is_dir()


def test_a_survey_gives_bundled_openings_and_the_referee_proves_them(tmp_path):
    complete(SURVEYS, CHOMP, tmp_path / "work", tmp_path)
    assert read(tmp_path)["hunted", (25, 26)] == ["3:3", ""]
    complete([Refereeing()], CHOMP, tmp_path / "work", tmp_path)
    found = read(tmp_path)
    assert found[SURVEYS[0].key][2] == ""
    assert found["hunted", (25, 26)] == ["3:3", "3:3"]
    assert found["hunted", (3, 3, 3)] == ["2:2:2", "2:2:2"]
    bundled = read(ROOT / "data")
    for key, [moves, *_] in found.items():
        assert key[0] != "hunted" or bites(moves) <= bites(bundled[key][0]), key


def test_the_referee_takes_a_long_board_and_leaves_one_that_is_too_large(tmp_path):
    write({("hunted", (13, 42)): ["2:6", ""], ("hunted", (68, 69)): ["4:4", ""]}, tmp_path)
    complete([Refereeing()], CHOMP, tmp_path / "work", tmp_path)
    assert read(tmp_path) == {("hunted", (13, 42)): ["2:6", "2:6"], ("hunted", (68, 69)): ["4:4", ""]}


def test_the_referee_refuses_an_opening_that_does_not_win(tmp_path):
    wrong = {("hunted", (4, 5)): ["2:3", ""]}
    write(wrong, tmp_path)
    with pytest.raises(SystemExit, match="5,2,2,2 is not among the proved losses"):
        complete([Refereeing()], CHOMP, tmp_path / "work", tmp_path)
    assert read(tmp_path) == wrong


@pytest.mark.parametrize("board, moves", [((4, 5), "2:5"), ((5, 7), "2:3 3:3")])
def test_a_survey_that_contradicts_a_complete_record_stops_the_run(tmp_path, board, moves):
    old = {("openings", board): [moves]}
    write(old, tmp_path)
    with pytest.raises(SystemExit, match=f"disagree on the openings of {board[0]}x{board[1]}"):
        complete([Survey((8, 8), (3, 3), 50)], CHOMP, tmp_path / "work", tmp_path)
    assert read(tmp_path) == old


@pytest.mark.parametrize("most_settings, confirmed_by", [(1e9, "referee"), (0, "posets kernel")])
def test_a_whole_survey_is_derived_again_and_a_difference_stops_the_run(
    tmp_path, monkeypatch, most_settings, confirmed_by
):
    monkeypatch.setattr(confirmations, "MOST_SETTINGS", most_settings)
    survey = Survey((12, 30), (3, 5), 50)
    complete([survey], CHOMP, tmp_path / "work", tmp_path)
    first = read(tmp_path)
    [losses, digest, _] = first[survey.key]
    for number, forged in enumerate(
        [
            {key: cells for key, cells in first.items() if key != ("hunted", (4, 5))},
            {**first, ("hunted", (4, 5)): ["2:3 3:3", ""]},
            {**first, survey.key: [str(int(losses) + 1), digest, ""]},
        ]
    ):
        write(forged, tmp_path)
        with pytest.raises(SystemExit, match="disagree"):
            complete(confirmations.pending(tmp_path), CHOMP, tmp_path / f"work{number}", tmp_path)
        assert read(tmp_path) == forged
    write(first, tmp_path)
    complete(confirmations.pending(tmp_path), CHOMP, tmp_path / "work", tmp_path)
    assert read(tmp_path)[survey.key] == [losses, digest, confirmed_by]
    assert confirmations.pending(tmp_path) == []


def test_a_database_is_taken_in_once_it_is_verified(tmp_path):
    database = tmp_path / "theirs"
    solve = [CHOMP, "solve", "31x101@2:6", "15x20@2:5", "4x6", "--shape", "--openings-only", "--db", database]
    subprocess.run(solve, check=True)
    complete([Contribution(database)], CHOMP, tmp_path / "work", tmp_path / "data")
    found = read(tmp_path / "data")
    assert [key for key in found if key[0] == "surveys"] == [Survey((31, 101), (2, 6)).key]
    assert found["surveys", (31, 101, 2, 6)][2].endswith(" kernel")
    assert (found["hunted", (31, 101)], found["openings", (4, 5)]) == (["2:6", ""], ["3:3"])
    assert list(database.glob("*.index"))

    next(database.glob("*shape*.index")).write_bytes(b"damaged")
    with pytest.raises(SystemExit, match="verify --deep"):
        complete([Contribution(database)], CHOMP, tmp_path / "other work", tmp_path / "other data")
    assert read(tmp_path / "other data") == {}
