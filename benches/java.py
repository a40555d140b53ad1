"""Running HyFlex itself, through EqualCalls.java."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import common

CLASSES = {
    "sat": "SAT.SAT",
    "binpacking": "BinPacking.BinPacking",
    "flowshop": "FlowShop.FlowShop",
    "personnel": "PersonnelScheduling.PersonnelScheduling",
    "tsp": "travelingSalesmanProblem.TSP",
    "vrp": "VRP.VRP",
    "knapsack": "KP.KnapsackProblem",
    "qap": "QAP.QAP",
    "maxcut": "MAC.MaxCut",
}
#: In this order: the first overrides the second's personnel scheduling.
JARS = ["chesc-ps.jar", "chesc-fixed-no-ps.jar"]
EXTENSION = "hyflex_ext.jar"


class Run(NamedTuple):
    seconds: float
    best: float
    calls: float


def run(folder: Path, domain: str, cases: list[str]) -> dict[str, Run]:
    """Each case is `index,strategy,length,seed`."""
    jars = JARS if common.in_competition(domain) else [*JARS, EXTENSION]
    class_path = os.pathsep.join(str(folder / jar) for jar in jars)
    driver = Path(__file__).with_name("EqualCalls.java")
    command = ["java", "-cp", class_path, str(driver), CLASSES[domain], *cases]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = [line.split()[1:] for line in output.splitlines() if line.startswith("result ")]
    return {case: Run(*map(float, row)) for case, row in zip(cases, rows, strict=True)}
