"""The competition's domains against the values that HyFlex itself gives to solutions."""

import json

import pytest

import hhcore as hh
from hhcore.problems import hyflex

DOMAINS = sorted({entry.domain for entry in hyflex.entries().values() if entry.competition})


@pytest.mark.parametrize("domain", DOMAINS)
def test_oracle_solutions_have_hyflex_values(shared, domain):
    lines = (shared / f"reference/oracle/{domain}.jsonl").read_text().splitlines()
    assert lines
    for record in map(json.loads, lines):
        problem = hh.load(f"hyflex/{domain}/{record['hyflex_index']}")
        expected = pytest.approx(record["objective"], rel=1e-9)
        assert problem.evaluate(record["solution"]) == expected
        # The trace holds the search's own incremental value.
        start = hh.solve(problem, "sr-ie", calls=0, initial=record["solution"])
        assert start.trace[0].objective == expected
