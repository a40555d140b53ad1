"""Any selection rule with any acceptance rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .. import accept, select
from .._search.search import Search
from .._support import settings as _settings
from ..accept import Acceptance
from ..select import Selection
from ..stage import AcceptanceRule, SelectionRule, check_rules
from .strategy import Strategy


def _by_name(module: Any) -> dict[str, type]:
    kinds = (getattr(module, name) for name in module.__all__)
    return {kind.name: kind for kind in kinds if hasattr(kind, "name")}


SELECTIONS = _by_name(select)
ACCEPTANCES = _by_name(accept)


@dataclass(frozen=True)
class SelectAccept(Strategy):
    """One stage of these two rules, over all heuristics but the crossovers."""

    select: SelectionRule = field(kw_only=False)
    accept: AcceptanceRule = field(kw_only=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rules(self.select, self.accept)

    def __call__(self, search: Search) -> None:
        search.run(self.select, self.accept, intensity=self.intensity, depth=self.depth)

    def __str__(self) -> str:
        values, names = _settings.changed(self), []
        for rule in (values.pop("select"), values.pop("accept")):
            if isinstance(rule, Selection | Acceptance) and hasattr(rule, "name"):
                names.append(rule.name)
                values |= _settings.changed(rule)
            else:
                names.append(_described(rule))
        return _settings.spell("+".join(names), values)


def _described(part: Any) -> str:
    """As `repr`, but a rule in Python goes by its name, since its address differs every time."""
    if isinstance(part, Mapping):
        return "{" + ", ".join(f"{key!r}: {_described(rule)}" for key, rule in part.items()) + "}"
    if isinstance(part, Acceptance) and not part._is_native():
        settings = (f"{key}={_described(getattr(part, key))}" for key in _settings.defaults(part))
        return f"{type(part).__name__}({', '.join(settings)})"
    if callable(part) and not isinstance(part, Selection | Acceptance):
        return str(getattr(part, "__name__", type(part).__name__))
    return repr(part)
