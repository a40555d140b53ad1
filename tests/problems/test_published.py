"""Every domain against other people's files and values."""

import csv

import pytest

import hhcore as hh
from hhcore.problems import hyflex
from hhcore.problems.domains import DOMAINS

pytestmark = [
    pytest.mark.parametrize("domain", sorted({e.domain for e in hyflex.entries().values()})),
    pytest.mark.filterwarnings("ignore:.*holds .* instances"),
]


SAME_SHAPE = ("plain-split-header", "bpplib-csp")


def named(row):
    """The options that a file needs. Its numbers alone would also be cutting stock."""
    return ["--domain", "knapsack"] if row["dialect"] == "plain-split-header" else []


def rows(shared, table, domain):
    with (shared / "data/formats" / table).open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row["domain"] == domain]


def test_files_of_the_field_are_recognised_and_have_their_size(shared, domain):
    single, several = (
        rows(shared, "expected.csv", domain),
        rows(shared, "expected-multi.csv", domain),
    )
    assert single
    names = [(row["file"], row) for row in single]
    names += [(f"{row['file']}#{row[key]}", row) for row in several for key in ("position", "name")]
    for name, row in names:
        chosen = domain if row in single and named(row) else None
        problem = hh.load(f"{shared}/data/formats/{name}", domain=chosen)
        assert (problem.domain, problem.size) == (domain, int(row["size"])), name


def test_solutions_survive_their_files_and_never_beat_an_optimum(shared, domain, cli, tmp_path):
    for row in rows(shared, "expected.csv", domain):
        path, output = shared / "data/formats" / row["file"], tmp_path / "solution"
        options = ["--json", *named(row)]
        found = cli("solve", path, "--work", 0.02, "--seed", 1, "--output", output, *options).json
        checked = cli("check", path, output, *options).json
        assert checked["feasible"] == found["feasible"], path
        assert checked["objective"] == pytest.approx(found["objective"], rel=1e-12), path
        if row["kind"] == "optimal" and found["feasible"]:
            sign = -1 if domain in ("knapsack", "maxcut") else 1
            assert sign * found["objective"] >= sign * float(row["best_known"]), path


def test_hyflex_files_are_recognised_by_path_too(shared, domain):
    for entry in hyflex.entries().values():
        if entry.domain == domain:
            named, by_path = hh.load(entry.name), hh.load(hyflex.locate(entry))
            assert named.objective_name == "hyflex"
            assert (by_path.domain, by_path.size) == (domain, named.size)


def test_a_truncated_file_is_refused_in_one_line(shared, domain, cli, tmp_path):
    several = {row["file"] for row in rows(shared, "expected-multi.csv", domain)}
    for row in rows(shared, "expected.csv", domain):
        # Without a header, or between instances, a cut can leave a shorter file that is sound.
        if row["file"] not in several and row["dialect"] != "wcnf-2022":
            content = (shared / "data/formats" / row["file"]).read_bytes()
            cut = tmp_path / "cut.txt"
            cut.write_bytes(content[: len(content) * 2 // 5])
            assert cli("describe", cut).refused(cut), row["file"]


def test_a_file_of_another_kind_is_refused_in_one_line(shared, domain, cli):
    for other in DOMAINS.keys() - {domain}:
        for row in rows(shared, "expected.csv", other):
            if {domain, other} == {"binpacking", "knapsack"} and row["dialect"] in SAME_SHAPE:
                continue
            path = shared / "data/formats" / row["file"]
            assert cli("describe", path, "--domain", domain).refused(path), row["file"]
