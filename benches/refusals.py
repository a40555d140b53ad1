"""Measure how soon the command refuses input past each limit, with 2 GB of address space."""

import gzip
import lzma
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

from tabulate import tabulate

from hhcore.problems.files import MAX_BYTES

CAP = 2 * 10**9
TSPLIB = "TYPE: {}\nDIMENSION: {}\nEDGE_WEIGHT_TYPE: {}\n{}_SECTION\n"
Writer = Callable[[Path], object]


def repeated(head: str, row: str, count: int) -> Writer:
    return lambda path: path.write_bytes(head.encode() + row.encode() * count)


def solomon(path: Path) -> None:
    rows = "".join(f"{site} 1 1 0 0 9 0\n" for site in range(100_002))
    path.write_text(f"VEHICLE\n9 9\n{rows}")


def packed(compress: Callable[[bytes], bytes]) -> Writer:
    """Both formats let members follow each other."""
    return lambda path: path.write_bytes(compress(b"1 -2 3 0\n" * 2**20) * (MAX_BYTES // 2**23))


#: Each is as large as its header says, unless the header is what is wrong.
FILES: dict[str, Writer] = {
    "file size": repeated("", "1", MAX_BYTES + 1),
    "unpacked size, gzip": packed(gzip.compress),
    "unpacked size, xz": packed(partial(lzma.compress, preset=1)),
    "instances in a file": repeated("", "1 1\n0 3\n", 100_001),
    "sat: variables": repeated("p cnf 20000001 20000001\n", "1 2 0\n", 20_000_001),
    "sat: unused variables": repeated("p cnf 20000000 1\n", "1 0\n", 1),
    "binpacking: items": repeated("10000001\n150\n", "42\n", 10_000_001),
    "binpacking: demands": repeated("2\n90000000\n", "42 9000000\n", 2),
    "flowshop: operations": repeated("20000 51 0 0 0\n", "7 " * 20_000 + "\n", 51),
    "flowshop: jobs, no header": repeated("", "7 " * 20_001 + "\n", 20),
    "personnel: file size": repeated("SECTION_DAYS_OFF\n", "A,1\n", 2**22),
    "tsp: cities": repeated(
        TSPLIB.format("TSP", 10**7 + 1, "EUC_2D", "NODE_COORD"),
        "1234567 123456 123456\n",
        10**7 + 1,
    ),
    "tsp: matrix": repeated(
        TSPLIB.format("TSP", 30_001, "EXPLICIT", "EDGE_WEIGHT"), "7 " * 15_000 + "\n", 15_000
    ),
    "vrp: customers": repeated(
        TSPLIB.format("CVRP", 100_002, "EUC_2D", "NODE_COORD"), "1 2 3\n", 100_002
    ),
    "vrp: customers, no header": solomon,
    "knapsack: items": repeated("2000001 50\n", "60 10\n", 2_000_001),
    "qap: facilities": repeated("2001\n", "7 " * 2001 + "\n", 4002),
    "maxcut: edges": repeated("9000 10000001\n", "1234 5678 1\n", 10_000_001),
    "maxcut: unused vertices": repeated("2000000 1\n", "1 2 1\n", 1),
    "unitation: bits": repeated("unitation 10000001\n", "1\n", 10_000_002),
}
GENERATED = ["sat:n=20000000,k=4", "tsp:n=10000001", "personnel:n=2000,days=378,shifts=63"]


def refusal(instance: str) -> tuple[float, str]:
    """The seconds from start to exit, and the message."""
    began = perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "hhcore", "solve", instance],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return perf_counter() - began, done.stderr.strip().removeprefix(f"hhcore: {instance}")[2:]


def main() -> None:
    rows = [(name, *refusal(name)) for name in GENERATED]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "instance")
        for name, write in FILES.items():
            write(path)
            rows.append((name, *refusal(str(path))))
    print(tabulate(rows, ["limit", "seconds", "message"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
