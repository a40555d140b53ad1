"""A line of a setting's effect joins only strategies that differ in nothing else."""

import pytest

import hhcore as hh
from hhcore.analysis import Comparison, figures
from hhcore.analysis.figures import grids
from hhcore.experiments import Experiment, run

SOURCE = """
import hhcore as hh

def walk(search, depth=0.3, length=5, **others):
    search.run(hh.select.Random(), hh.accept.Late(length), depth=depth)

def greedy(search, depth=0.3):
    search.run(hh.select.Random(), hh.accept.Late(1), depth=depth)
"""


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Adds runs of these strategies to one store."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(SOURCE, encoding="utf-8")

    def add(*strategies):
        plan = Experiment(instances=["sat:n=60"], strategies=list(strategies), runs=2, calls=20)
        run(plan, "runs.sqlite", jobs=1)
        return Comparison("runs.sqlite")

    return add


def late(length):
    def walk(search, depth=0.3, kinds=()):
        rules = hh.select.Random(), hh.accept.Late(length)
        search.run(*rules, search.indices(*kinds), depth=depth)

    return walk


def refuses(runs):
    assert len(runs.strategies) == 2
    with pytest.raises(hh.InputError, match="no two strategies differ in 'depth' alone"):
        figures.setting_effect(runs, "depth")
    return not grids.varied(runs, runs.strategies)


def test_two_functions_of_one_file_are_no_line(compare):
    assert refuses(compare("mine.py:walk:depth=0.1", "mine.py:greedy:depth=0.6"))


def test_two_closures_of_one_name_are_no_line(compare):
    first = {"strategy": late(1), "depth": 0.1}
    assert refuses(compare(first, {"strategy": late(50), "depth": 0.6}))


def test_a_setting_that_is_no_plain_value_keeps_lines_apart(compare):
    first = {"strategy": late(1), "depth": 0.1, "kinds": [("mutation",)]}
    assert refuses(compare(first, first | {"depth": 0.6, "kinds": [("local-search",)]}))


def test_code_that_was_edited_between_two_values_is_no_line(compare, tmp_path):
    compare("mine.py:walk:depth=0.1")
    (tmp_path / "mine.py").write_text(SOURCE.replace("Late(length)", "Late(9)"), encoding="utf-8")
    assert refuses(compare("mine.py:walk:depth=0.6"))


def test_each_function_has_its_own_line_and_the_rest_are_named(compare):
    runs = compare(
        {"strategy": "mine.py:walk", "depth": [0.1, 0.6], "length": [2, 3]},
        {"strategy": "mine.py:greedy", "depth": [0.1, 0.6]},
        "mine.py:greedy",
    )
    figure = figures.setting_effect(runs, "depth")
    names = ["mine.py:walk:length=2", "mine.py:walk:length=3", "mine.py:greedy"]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == names
    texts = ["walk:depth={},length=2", "walk:depth={},length=3", "greedy:depth={}"]
    for line, text in zip(figure.axes[0].lines, texts, strict=True):
        own = [f"mine.py:{text.format(depth)}" for depth in (0.1, 0.6)]
        assert list(line.get_ydata()) == [runs.median("sat:n=60", name) for name in own]
    note = figure.get_supxlabel().replace("\n", " ")
    assert "Left out, in no grid of this setting: mine.py:greedy." in note


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ":depth=0.1"),
        (":depth=0.1", ""),
        (":depth=0.1", ":depth=0.6"),
        (":depth=0.1", ":length=2"),
        (":depth=0.1", ":depth=0.1,free=1"),
    ],
)
def test_a_name_cannot_go_on_with_other_settings(compare, before, after):
    compare({"strategy": f"mine.py:walk{before}", "name": "mine"})
    with pytest.raises(hh.InputError, match="mine"):
        compare({"strategy": f"mine.py:walk{after}", "name": "mine"})
