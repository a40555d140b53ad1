"""What is too large, or not what it seems, is refused in one line."""

import gzip
import lzma

import pytest

import hhcore as hh

FORMULA = b"p cnf 2 1\n1 -2 0\n"
WARD = "<SchedulingPeriod><StartDate>2024-01-01</StartDate><EndDate>2024-01-07</EndDate>{}"


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_the_limit_is_on_the_unpacked_size(compress, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("hhcore.problems.files.MAX_BYTES", 2**20)
    path = tmp_path / "formula"
    path.write_bytes(compress(FORMULA.ljust(2**20)))
    assert hh.load(path).size == 2
    path.write_bytes(compress(FORMULA.ljust(2**20 + 1)))
    assert cli("describe", path).refused(path, "limit of 1 MiB")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.gz", gzip.compress(FORMULA)[:-5]),
        ("cut.xz", lzma.compress(FORMULA)[:-5]),
        ("unpacked-by-a-browser.gz", FORMULA),
    ],
    ids=["gzip", "xz", "plain"],
)
def test_a_damaged_archive_is_named(name, content, cli, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert cli("describe", tmp_path / name).refused(name, "cannot be read or unpacked")


BAD_FILES = {
    "unused variables": ("p cnf 20000000 1\n1 0", "line 1: 20000000 variables are more than"),
    "instances": ("1 1\n0 3\n" * 100_001, "line 200001: a file may hold 100000 instances"),
    "machines": ("9 8 7 6 5 4\n" * 1001, "line 1001: there are rows for more than 1000"),
    "cities": ("TYPE: TSP\nDIMENSION: 10000001\n1 2 3", "line 2: DIMENSION must be"),
    "ward": ("SECTION_HORIZON\n" + " " * 2**24, "16 MiB at most"),
    "nested": (WARD.format("<a>" * 10**5 + "</a>" * 10**5) + "</SchedulingPeriod>", "<a> in"),
    "several readers": ("2 2 0 0 0\n1 2\n1 x", "As flowshop, line 3: a processing time must"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused(name, cli, tmp_path):
    text, cause = BAD_FILES[name]
    (tmp_path / "file").write_text(text)
    assert cli("describe", tmp_path / "file").refused(tmp_path / "file", cause)


def test_a_formula_past_the_limit_is_not_generated(cli):
    assert cli("describe", "sat:n=20000000,k=4").refused("limit of 300000000 literals")


@pytest.mark.parametrize(
    ("instance", "text", "cause"),
    [
        ("tsp:n=3", "Route #1: 1\nRoute #2: 2\n", "this is not a tour"),
        ("tsp:n=3", "[0, 1, 2]", 'JSON has the form {"solution": [...]}'),
        (
            "sat:n=3",
            '{"solution":\n[1, 0, 2]}',
            "line 2: not a solution of this problem: expected 0",
        ),
        ("personnel:n=2", "," * 2_000_001, "2000000 cells at most"),
    ],
    ids=["routes", "list", "bit", "cells"],
)
def test_a_bad_solution_is_refused(instance, text, cause, cli, tmp_path):
    (tmp_path / "solution").write_text(text)
    assert cli("check", instance, tmp_path / "solution").refused(tmp_path / "solution", cause)


def test_whole_floats_are_whole_numbers():
    problem = hh.load("tsp:n=3")
    assert problem.evaluate([0.0, 2.0, 1.0]) == problem.evaluate([0, 2, 1])
    assert problem.check([0, 0, 1]).violations[1] == "city 2 is missing (counting from 0)"
