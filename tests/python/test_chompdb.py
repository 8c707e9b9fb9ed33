import doctest
import os
import signal
import threading
import xml.etree.ElementTree
from pathlib import Path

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


def test_the_examples_in_the_docs():
    page = Path(__file__).parents[2] / "docs" / "python.md"
    result = doctest.testfile(str(page), module_relative=False)
    assert result.attempted > 0 and result.failed == 0
