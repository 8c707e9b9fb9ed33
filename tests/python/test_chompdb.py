import doctest
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import xml.etree.ElementTree
from pathlib import Path

import numpy as np
import pandas
import pytest

import chompdb


@pytest.fixture(autouse=True)
def default_database(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOMP_DB", str(tmp_path / "default"))
    monkeypatch.chdir(tmp_path)


def test_a_position_is_a_string_or_a_list_of_rows():
    assert chompdb.query("8x10").winning_moves == [(4, 9), (5, 6)]
    assert chompdb.query([5, 4]).outcome == chompdb.query(range(5, 3, -1)).outcome == "loss"
    assert chompdb.query("tokens:1,take=2,passes=1/0").winning_moves == ["pass"]
    assert chompdb.query("divisors:12").winning_moves == [12]


def test_grundy_values_come_for_each_move():
    answer = chompdb.query([2, 2], grundy=True)
    assert (answer.grundy, answer.move_values) == (2, {(1, 2): 1, (2, 1): 1, (2, 2): 0})
    assert answer.to_dict()["winning_moves"] == [[2, 2]]


def test_a_solved_database_answers_lists_and_iterates(tmp_path):
    database, reports = chompdb.Database(tmp_path / "default"), []
    assert database.solve("8x10", progress=lambda *state: reports.append(state)).winning_moves == [(4, 9), (5, 6)]
    assert reports[-1] == (43757, 43757)
    assert database.query([5, 3, 2]).source == chompdb.query([5, 3, 2]).source == "table"
    assert [answer.position for answer in database.openings("8x10", min_moves=2)] == ["8x10"]
    losses = list(database.losses("8x10"))
    assert len(set(losses)) == database.stats("8x10")["p_positions"] == 1000
    assert all(database.query(loss).outcome == "loss" for loss in losses)


def test_errors_are_python_exceptions(tmp_path):
    for bad in ["3,5", [], [3, -1]]:
        with pytest.raises(ValueError) as caught:
            chompdb.query(bad)
        assert isinstance(caught.value, chompdb.BadInputError)
    with pytest.raises(TypeError):
        chompdb.query([1.5])
    with pytest.raises(chompdb.NotInTablesError) as caught:
        chompdb.query("30x31")
    assert caught.value.solve_command == "chomp solve 30x31"
    with pytest.raises(chompdb.DatabaseError, match="does not fit"):
        chompdb.Database(tmp_path).solve("40x40")
    with pytest.raises(ZeroDivisionError):
        chompdb.Database(tmp_path).solve("20x20", progress=lambda *_: 1 / 0)


def test_one_winning_move_is_enough_on_request(tmp_path):
    answer = pickle.loads(pickle.dumps(chompdb.query("30x31", any=True)))
    assert (answer.winning_moves, answer.complete, chompdb.query("8x10").complete) == ([(3, 3)], False, True)
    database = chompdb.Database(tmp_path)
    assert database.solve("25x26@3:3", shape=True, openings_only=True).outcome == "loss"
    partial = [each for each in database.openings("25x26", any=True) if not each.complete]
    assert (partial[-1].position, partial[-1].winning_moves) == ("25x26", [(3, 3)])
    assert database.stats("12,12,12,2^9", shape=True)["p_positions"] == 658


def test_a_notebook_gets_svg():
    assert xml.etree.ElementTree.fromstring(chompdb.query("3x3x3")._repr_svg_()).tag.endswith("svg")
    assert chompdb.query("2x100000")._repr_svg_() is None


def test_solve_lets_other_threads_run_and_stops_on_ctrl_c(tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can send the signal only while `solve` does not hold the GIL.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    database = chompdb.Database(tmp_path / "tables")
    with pytest.raises(KeyboardInterrupt):
        database.solve("20x20", threads=1)
    with pytest.raises(chompdb.NotInTablesError):
        database.query([20] * 18 + [19])


def count_losses(board):
    return chompdb.Database(os.environ["CHOMP_DB"]).stats(board)["p_positions"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_of_processes_works_after_the_parent_has_solved(method, tmp_path):
    database, positions = chompdb.Database(tmp_path / "default"), ["8x10", "5,4", "3x3x3", "9,9,7,4,2,2,1,1,1"]
    database.solve("8x10")
    assert count_losses("8x10") == 1000
    with multiprocessing.get_context(method).Pool(2) as pool:
        answers = pool.map_async(chompdb.query, positions).get(60)
        assert pool.map_async(count_losses, ["8x10"]).get(60) == [1000]
        with pytest.raises(chompdb.BadInputError):
            pool.map_async(chompdb.query, ["3,5"]).get(60)
    assert [answer.to_dict() for answer in answers] == [chompdb.query(each).to_dict() for each in positions]
    answer = chompdb.query("2x2", grundy=True)
    assert pickle.loads(pickle.dumps(answer)).move_values == answer.move_values


def test_a_truncated_table_raises(tmp_path):
    database = chompdb.Database(tmp_path)
    database.solve("7x9", grundy=True)
    os.truncate(tmp_path / "grundy-w05.0-9.0.blocks", 0)
    with pytest.raises(chompdb.DatabaseError):
        database.query("9,8,7,5,3", grundy=True)


def test_moves_depth_sums_and_periods(tmp_path):
    database = chompdb.Database(tmp_path)
    assert chompdb.moves("2x2") == [(1, 2), (2, 1), (2, 2)]
    assert chompdb.play("2x2", (2, 2)) == "2,1"
    assert (database.best_move("2x2"), database.depth("2x2"), database.best_move([1])) == ((2, 2), 3, None)
    assert database.sum(["2x3", "4,1"])["grundy"] == 6
    assert database.estimate("8x10")["positions"] == 43757
    assert database.period(120)["period"] == 2
    assert chompdb.query([10**6, 10**6 - 2, 2]).outcome == "loss"
    assert dict(database.grundy_values("2x2")) == {"1": 0, "2": 1, "1,1": 1, "2,1": 0, "2,2": 2}


def test_arrays_agree_with_queries(tmp_path):
    database = chompdb.Database(tmp_path)
    database.solve("5x7", grundy=True)
    losses = database.losses_array("5x7")
    assert losses.shape == (database.stats("5x7")["p_positions"], 5) and not database.probe_array(losses).any()
    rows, values = database.sample_array("5x7", 200, seed=1, balanced=True, grundy=True)
    assert values.tolist() == [database.query(row, grundy=True).grundy for row in rows]
    assert (values == 0).sum() == 100
    assert np.array_equal(database.probe_array(rows.astype(np.uint8)[::-1], grundy=True), values[::-1])
    for bad in [[[2, 3]], [[2, -1]], [[1.5, 1]], [1, 2]]:
        with pytest.raises((chompdb.BadInputError, TypeError)):
            database.probe_array(bad)


def test_arrays_hold_boxes_and_nullable_integers_but_nothing_missing():
    database = chompdb.Database()
    losses = database.losses_array("2x3x4")
    assert losses.shape == (database.stats("2x3x4")["p_positions"], 2, 3) and not database.probe_array(losses).any()
    heights, wins = database.sample_array("2x3x4", 10, balanced=True)
    assert database.probe_array(heights).tolist() == wins.tolist() == [1, 0] * 5
    frame = pandas.DataFrame({"p": [3, 3], "q": [2, 3]}, dtype="Int64")
    assert database.probe_array(frame).tolist() == [0, 1]
    with pytest.raises(TypeError, match="none missing"):
        database.probe_array(frame.where(frame > 2))
    with pytest.raises(chompdb.BadInputError, match="masked"):
        database.probe_array(np.ma.masked_equal([[3, 2]], 2))


def test_a_database_stays_where_it_was_opened(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    databases = [chompdb.Database("default"), chompdb.Database("~/default"), chompdb.Database()]
    monkeypatch.chdir("/")
    databases[0].solve("4x5")
    assert [database.query("4,3,1").source for database in databases] == ["table"] * 3
    assert databases[0].verify(deep=True)["checked_losses"] > 0
    os.truncate(tmp_path / "default" / "wins-w03.0-5.0.blocks", 0)
    assert not databases[0].verify()["ok"]


def test_equal_answers_are_equal_and_boards_have_a_spelling():
    assert len({chompdb.query("8x10"), chompdb.query(chompdb.board(8, 10)), chompdb.query([10, 8])}) == 2
    assert chompdb.board(chompdb.Database().stats("10x8")["board"]) == "10x8"
    with pytest.raises(chompdb.BadInputError, match=r"chompdb\.board"):
        chompdb.Database().stats((10, 8))


def test_numpy_is_optional():
    program = "import sys; sys.modules['numpy'] = None; import chompdb; print(chompdb.query([2, 1]).outcome)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "loss\n"


def test_the_stubs_match_the_module():
    Path("allowed").write_text("chompdb.chompdb\n")
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "chompdb", "--allowlist", "allowed"], check=True)


@pytest.mark.parametrize("name", ["python.md", "recipes.md"])
def test_the_examples_in_the_docs(name):
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / name), module_relative=False)
    assert result.attempted > 0 and result.failed == 0


def test_a_hunt_gives_the_rows_of_the_command(tmp_path):
    database = chompdb.Database(tmp_path)
    assert database.hunt("31x101", "8x10") == [
        {"board": [31, 101], "winning_moves": [[2, 6]], "complete": False},
        {"board": [8, 10], "winning_moves": [[4, 9], [5, 6]], "complete": True},
    ]
    assert database.query("31x101", any=True).source == "table"
    assert database.hunt("4000x4001", seconds=0)[0]["winning_moves"] == []
    with pytest.raises(chompdb.NotInTablesError, match="max-disk"):
        database.hunt("100x101", inside=True, max_disk=1)
    assert database.stats_by("30x30", "cells", max_cells=3)[-1] == {"cells": 3, "positions": 3, "p_positions": 1}
    assert database.stats("5,3,2")["positions"] == database.stats([5, 3, 2], shape=True)["positions"]
