"""Damaged copies of the files that Python reads are taken or refused, and never give a traceback.

The readers in Rust have the same test in `rust/domains/tests/mutations`.
"""

import gzip
import lzma
import random
import re
from types import SimpleNamespace

import numpy as np
import pytest

import hhcore as hh
from hhcore.analysis import Comparison
from hhcore.experiments import Experiment
from hhcore.experiments.plan import Plan
from hhcore.problems import files

MUTATIONS = 10_000
WORDS = """0 -1 0.5 1,5 1.234 1e308 1e999 nan inf 18446744073709551616 true [] {} [[1]] "" "é" "*"
    2024-01-01 run name objective seconds target""".encode().split()
RESULTS = b"""Results
instance;strategy;objective;run;feasible;maximises
a.tsp;"new";1234,5;1;true;false
a.tsp;old;1300;1;false;false
b.tsp;old;NA;2;;
"""
EXPERIMENT = b"""\
instances = ["sat:n=9", { instance = "tsp:n=5", name = "five", objective = "floor", work = 0.5 }]
strategies = ["sr-ie", { strategy = "sr-na", worse = [0.1, 0.2], heuristics = "classic" }]
runs = 3 # for a start
calls = 100
seed = 1
"""
SOLUTION = b'{"solution": {"rooms": {"[0, 1]": [2, 3], "[4, 5]": []}, "days": [1, 7]}}'
FORMULA = b"p cnf 3 2\n1 -2 0\n2 3 0\n"


def mutated(content, rng):
    pattern = rng.choice([rb".+\n?", rb"\w+", rb'"[^"]*"|[\d.]+', rb"(?s:.)"])
    spans = [match.span() for match in re.finditer(pattern, content)] or [(0, 0)]
    (start, end), other = rng.choice(spans), content[slice(*rng.choice(spans))]
    head, tail = content[:start], content[end:]
    middles = [b"", other, other + content[start:end], rng.randbytes(1), *rng.sample(WORDS, 3)]
    return head if rng.random() < 0.1 else head + rng.choice(middles) + tail


def refusal(read, path):
    try:
        read(path)
    except hh.InputError as error:
        return str(error)
    return None


def unpack(path):
    # A compressed file may be given twice over, and without its first bytes is not known for one.
    content = files.content(path)
    assert content == path.read_bytes() or not content.replace(FORMULA, b"")


def own_solution(path):
    start = SimpleNamespace(rooms={(0, 1): {2}}, days=np.zeros(2, np.int8))
    hh.Problem(lambda rng: start, id).read_solution(path)


@pytest.mark.parametrize(
    ("sound", "read"),
    [
        (RESULTS, Comparison),
        (EXPERIMENT, lambda path: Plan(Experiment.read(path))),
        (SOLUTION, own_solution),
        (gzip.compress(FORMULA, mtime=0), unpack),
        (lzma.compress(FORMULA, preset=0), unpack),
    ],
    ids=["results", "experiment", "own-solution", "gzip", "xz"],
)
def test_damage_gives_one_line(sound, read, tmp_path):
    path, refused = tmp_path / "file", 0
    with path.open("wb", buffering=0) as file:
        for seed in range(MUTATIONS):
            rng, content = random.Random(seed), sound
            for _ in range(rng.randint(1, 3)):
                content = mutated(content, rng)
            file.seek(0)
            file.truncate(file.write(content))
            if message := refusal(read, path):
                assert "\n" not in message, content
                refused += 1
    assert 100 < refused < MUTATIONS - 100
