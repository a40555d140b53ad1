"""A user's strategies and rules take settings in text, as the built-in ones do."""

import pickle
import sys
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import pytest

import hhcore as hh
from hhcore.strategies import STRATEGIES, Named, named
from hhcore.strategies.spelling import Part, Spelling

SOURCE = """
import functools
from dataclasses import dataclass
from pathlib import Path
import hhcore as hh

def note(search, steps=3, *, label="plain", T0=1.0, loud=False, limit=None):
    search.details.update(steps=steps, label=label, T0=T0, loud=loud, limit=limit)

def typed(search, count: int, rate: "float" = 1, tag: str | None = None, file: Path = Path()):
    search.details.update(count=count, rate=rate, tag=tag, file=file)

def anything(search, **given):
    search.details.update(given)

def own_only(search, only="all"):
    search.details.update(only=only, count=len(search.heuristics))

def logged(function):
    @functools.wraps(function)
    def wrapper(search, **keywords):
        return function(search, "supplied", **keywords)
    return wrapper

@logged
def decorated(search, first, second=2):
    search.details.update(first=first, second=second)

@dataclass
class Walk:
    worse: float = 0.5
    def __call__(self, search):
        search.run(hh.select.Random(), hh.accept.Naive(self.worse))

class Counter:
    def __init__(self, start=0):
        self.count = start
    def __call__(self, search):
        self.count += 1
        search.details["count"] = self.count

walk, tuned, number = Walk(0.9), hh.SRNA(worse=0.9, depth=0.7), 3

def within(move, margin=0):
    return move.candidate <= move.current + margin

def clash(move, depth=1):
    return True

class Fixed:
    def __init__(self, place):
        self.place = place
    def __call__(self, heuristics):
        return heuristics[self.place]
"""
PROBLEM = hh.load("sat:n=60,m=400")


@pytest.fixture(autouse=True)
def _mine(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(SOURCE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


def solve(strategy):
    return hh.solve(PROBLEM, strategy, calls=300, seed=1)


def run(strategy):
    result = solve(strategy)
    return result.solution, result.heuristics


def test_a_function_gets_its_keywords_with_their_letter_case():
    result = solve("mine.py:note:STEPS=5,label=Run A,t0=1e-2,loud=True,limit=None")
    assert result.details == {"steps": 5, "label": "Run A", "T0": 0.01, "loud": True, "limit": None}
    assert result.strategy == "mine.py:note:steps=5,label=Run A,T0=0.01,loud=true,limit=none"
    assert solve(result.strategy).details == result.details


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("note:label=007", "label", "007"),
        ("note:label=None", "label", "None"),
        ("note:steps=0.5", "steps", 0.5),
        (r"note:label=C:\Data\x.py", "label", r"C:\Data\x.py"),
        ("note:label=a+b.py:c=d", "label", "a+b.py:c=d"),
        ("typed:count=1e3", "count", 1000),
        ("typed:count=1,rate=2", "rate", 2.0),
        ("typed:count=1,tag=12", "tag", "12"),
        ("typed:count=1,tag=none", "tag", None),
        ("typed:count=1,file=A/b.npy", "file", Path("A/b.npy")),
        ("anything:Any=Word", "Any", "Word"),
        ("decorated", "first", "supplied"),
        ("decorated:second=4", "second", 4),
        ("own_only:only=Mine", "only", "Mine"),
    ],
)
def test_a_value_takes_the_type_of_its_parameter(text, key, value):
    found = solve(f"mine.py:{text}").details[key]
    assert (found, type(found)) == (value, type(value))


def test_classes_and_objects_take_settings():
    assert run("mine.py:Walk") == run("sr-na") != run("sr-na:worse=0.1")
    assert run("mine.py:Walk:worse=0.1") == run("mine.py:walk:worse=0.1") == run("sr-na:worse=0.1")
    assert run("mine.py:tuned:worse=0.1") == run("sr-na:worse=0.1,depth=0.7")


def test_a_class_makes_a_new_object_for_each_search():
    strategy = named("mine.py:Counter:start=10")
    assert [solve(strategy).details["count"] for _ in range(2)] == [11, 11]


def test_a_file_may_import_a_module_that_makes_up_its_attributes():
    """PyTorch has such modules."""
    Path("net.py").write_text(
        "import sys, types\n"
        "class Inventive(types.ModuleType):\n"
        "    def __getattr__(self, name):\n"
        "        return vars(self).setdefault(name, object())\n"
        "sys.modules['inventive'] = Inventive('inventive')\n"
        "def idle(search): pass\n"
    )
    try:
        assert solve("net.py:idle").stopped_by == "strategy"
    finally:
        sys.modules.pop("inventive", None)


def test_a_pickle_needs_no_file():
    parcel = pickle.dumps(named("mine.py:Walk:worse=0.1"))
    Path("mine.py").unlink()
    assert run(pickle.loads(parcel)) == run("sr-na:worse=0.1")


def test_a_pair_takes_rules_from_files():
    assert run("ucb+mine.py:within") == run("ucb+improving-or-equal")
    loose = solve("ucb+mine.py:within:margin=1e9,exploration=0.1,depth=1")
    assert loose.heuristics == solve("ucb+all-moves:exploration=0.1,depth=1").heuristics
    assert loose.strategy == "ucb+mine.py:within:margin=1000000000.0,exploration=0.1,depth=1.0"
    for second in ("late:length=3,", "mine.py:within:"):
        assert solve(f"mine.py:Fixed+{second}place=2").heuristics[2].calls == 300


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mine.py:note:step=1", "are steps, label, T0, loud, limit, only, without, not 'step'"),
        ("mine.py:Walk:wrose=1", "mine.py:Walk: its settings are worse, only, without, not"),
        ("mine.py:note:steps", "steps needs one value"),
        ("mine.py:note:steps=1,STEPS=2", "steps needs one value"),
        ("mine.py:note:loud=no", "loud must be true or false"),
        ("mine.py:typed", "needs a setting, as in count=VALUE"),
        ("mine.py:typed:count=1.5", "count must be a whole number"),
        ("mine.py:typed:count=1,rate=fast", "rate must be a number"),
        ("mine.py:anything:a b=1", "cannot be the name of a setting"),
        ("mine.py:tuned:worse=7", "worse must be from 0 to 1"),
        ("mine.py:number", "not a function of a Search"),
        ("mine.py:absent:a=1", "defines no 'absent'"),
        ("absent.py:walk:a=1", "absent.py: no such file"),
        ("mine.py", "as in mine.py:NAME"),
        ("mine.py:Fixed+late", "as in place=VALUE"),
        ("random+mine.py:number", "no acceptance rule"),
        ("random+mine.py:clash:depth=1", "depth is a setting of two parts"),
        ("mine.py:Fixed:place=1+late", "after both rules"),
        ("random+late+naive", "two rules"),
    ],
)
def test_a_wrong_setting_is_explained(text, cause):
    with pytest.raises(hh.InputError, match=cause):
        named(text)


@pytest.mark.parametrize("path", [r"C:\Users\Me\mine.py", "c++/Mine.py", "a.py:b/k=v/mine.py"])
def test_a_path_may_hold_any_separator(path):
    spelling = Spelling.of(rf"{path}:Walk:model=D:\Nets\a.py")
    assert (spelling.parts, spelling.settings) == ((Part("Walk", path),), r"model=D:\Nets\a.py")
    assert PureWindowsPath(spelling.parts[0].path).suffix == ".py"


def test_a_file_wins_over_a_pair_of_the_same_spelling():
    Path("random+mine.py").write_text(SOURCE, encoding="utf-8")
    assert solve("random+mine.py:note").details["steps"] == 3


def test_the_path_of_a_built_in_strategy_keeps_its_letter_case(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Reader(Named):
        __module__, name = "hhcore.strategies", "reader"
        file: str | Path | None = None
        mode: str = "a"

        def __call__(self, search):
            search.details.update(file=self.file, mode=self.mode)

    monkeypatch.setitem(STRATEGIES, "reader", Reader)
    result = solve("Reader:FILE=Path/To/File.json,mode=B")
    assert result.details == {"file": "Path/To/File.json", "mode": "b"}
    assert result.strategy == "reader:file=Path/To/File.json,mode=b"


def test_the_command_takes_settings_and_spares_the_files_that_they_name(cli):
    command = ["solve", "sat:n=20", "--calls", 5, "--strategy"]
    assert cli(*command, "mine.py:note:label=Ab", "--json").json["details"]["label"] == "Ab"
    Path("net.json").write_text("{}")
    for output in ("mine.py", "net.json"):
        for strategy in ("mine.py:note:label=net.json", "random+mine.py:within:margin=net.json"):
            assert cli(*command, strategy, "--output", output).refused("would overwrite")
