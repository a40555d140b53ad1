"""An apprentice's file: five decision trees as JSON, which a person can read and no pickle is in.

A node is a leaf, or `{"if": FEATURE, "at_most": NUMBER, "then": NODE, "else": NODE}`. A leaf is a
weight, or in the tree `step` an object with the weight of each step.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from ..._native import Policy
from ..._support import checks
from ...errors import InputError

FORMAT = 1
#: Each tree with its features, in the order that native code takes them.
FEATURES = {
    "step": Policy.SITUATION,
    "accept": Policy.SITUATION,
    "heuristic": Policy.OPTION,
    "intensity": Policy.OPTION,
    "depth": Policy.OPTION,
}
DEEPEST = 50
LARGEST_WEIGHT = 1e9
_SPLIT = {"if", "at_most", "then", "else"}
#: In JSON: a text, with its colon if it is a key, or a brace.
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|[{}]')

#: A split's feature, threshold and upper child, or a leaf's weights. The lower child comes next.
Node: TypeAlias = tuple[int, float, int] | list[float]


def text(trees: dict[str, Any], experts: list[str]) -> str:
    return json.dumps({"hhcore_apprentice": FORMAT, "experts": experts, **trees}, indent=1) + "\n"


def parsed(content: str) -> list[list[Node]]:
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("its numbers are too long, or its objects nested too deeply") from None
    if not isinstance(document, dict) or "hhcore_apprentice" not in document:
        raise InputError("this is no apprentice; Apprentice.fit writes one")
    with _at(content, "hhcore_apprentice"):
        if checks.whole("hhcore_apprentice", document["hhcore_apprentice"], FORMAT) > FORMAT:
            raise InputError("a later version of hhcore wrote this apprentice")
    if missing := [name for name in FEATURES if name not in document]:
        raise InputError(f"the tree {missing[0]} is missing")
    return [_flattened(name, document[name], content) for name in FEATURES]


def _flattened(name: str, root: Any, content: str) -> list[Node]:
    nodes: list[Node] = []

    def add(node: Any, path: str, depth: int) -> None:
        with _at(content, path):
            if not (isinstance(node, dict) and node.keys() & _SPLIT):
                nodes.append(_leaf(name, node, path, content))
                return
            if node.keys() != _SPLIT:
                raise InputError(f"{path} must have the keys if, at_most, then and else alone")
            if depth == DEEPEST:
                raise InputError(f"the tree {name} is more than {DEEPEST} levels deep")
        with _at(content, f"{path}.if"):
            checks.choice(f"{path}.if", node["if"], FEATURES[name])
        with _at(content, f"{path}.at_most"):
            threshold, place = checks.number(f"{path}.at_most", node["at_most"]), len(nodes)
        nodes.append([])
        add(node["then"], f"{path}.then", depth + 1)
        nodes[place] = FEATURES[name].index(node["if"]), threshold, len(nodes)
        add(node["else"], f"{path}.else", depth + 1)

    add(root, name, 0)
    return nodes


def _leaf(name: str, leaf: Any, path: str, content: str) -> list[float]:
    if name != "step":
        return [checks.number(path, leaf, 0, 1 if name == "accept" else LARGEST_WEIGHT)]
    if not isinstance(leaf, dict):
        raise InputError(f"{path} must give the weights of steps, not {leaf!r}")
    weights = dict.fromkeys(Policy.STEPS, 0.0)
    for step, weight in leaf.items():
        with _at(content, f"{path}.{step}"):
            checks.choice(f"a step of {path}", step, Policy.STEPS)
            weights[step] = checks.number(f"{path}.{step}", weight, 0, LARGEST_WEIGHT)
    return list(weights.values())


@contextmanager
def _at(content: str, path: str) -> Iterator[None]:
    """Give a fault in the block the line of the key at `path`, unless it has a line already."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, line=error.line or _line(content, path)) from None


def _line(content: str, path: str) -> int:
    """The JSON reader keeps no positions, so the keys are followed through the text again."""
    wanted, keys, place = path.split("."), list[str](), 0
    for token in _TOKEN.finditer(content):
        if token[0] == "{":
            keys.append("")
        elif token[0] == "}":
            keys.pop()
        elif token[2]:
            keys[-1] = json.loads(token[1])
            if keys == wanted[: len(keys)]:
                place = token.start()
    return content.count("\n", 0, place) + 1
