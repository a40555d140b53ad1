"""What the package says of itself agrees with what it is. `make wheel` tries an installation."""

import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import hhcore as hh

ROOT = Path(__file__).resolve().parents[2]


def test_the_citation_is_of_this_version():
    assert f"\nversion: {hh.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


def test_each_missing_extra_names_its_commands(monkeypatch, tmp_path):
    plan = hh.experiments.Experiment(instances=["sat:n=9"], strategies=["auto"], runs=1, calls=1)
    store = tmp_path / "runs.sqlite"
    uses = {
        "cluster": lambda: hh.experiments.run(plan, store, scheduler="tcp://127.0.0.1:0"),
        "gym": lambda: import_module("hhcore.gym"),
        "learn": lambda: hh.Apprentice.fit([], tmp_path / "apprentice.json"),
        "tune": lambda: hh.experiments.tune("absent.toml", store),
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for name in list(sys.modules):
        if name.startswith(("hhcore.gym", "hhcore.strategies.apprentice.fitting", "sklearn.")):
            monkeypatch.delitem(sys.modules, name)
    for extra, [requirement] in project["optional-dependencies"].items():
        package = requirement.partition(">=")[0]
        monkeypatch.setitem(sys.modules, {"scikit-learn": "sklearn"}.get(package, package), None)
        commands = rf"""'pip install {package}'.*'pip install "\.\[{extra}\]"'"""
        with pytest.raises((hh.InputError, ModuleNotFoundError), match=commands):
            uses[extra]()


def test_heavy_libraries_load_on_first_use():
    script = """
import sys, hhcore as hh, hhcore.cli.commands
hh.cli.commands.parser(), hh.experiments.Experiment
heavy = "numpy scipy tensorly matplotlib pooch loky distributed jinja2 pandas tabulate".split()
heavy += ["optuna", "sklearn"]
assert not sys.modules.keys() & heavy
hh.theory.drift
assert "numpy" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_completion_offers_what_loads_on_first_use():
    assert {"analysis", "experiments", "plot", "theory"} <= set(dir(hh))
