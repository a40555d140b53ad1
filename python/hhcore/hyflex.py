"""HyFlex's way of working, for porting a Java hyper-heuristic line by line."""

from . import _checks
from ._native import Saved
from .errors import InputError
from .heuristics import CROSSOVER, LOCAL_SEARCH, MUTATION, RUIN_RECREATE
from .search import Search

__all__ = ["CROSSOVER", "LOCAL_SEARCH", "MUTATION", "RUIN_RECREATE", "ProblemDomain"]

#: The competition's ten minutes, in which any budget is reported.
_MILLISECONDS = 600_000


class ProblemDomain:
    """Numbered solution slots over a `Search`, with HyFlex's method names in snake case.

    Every call copies a solution, so this is slower than working on the search itself. Use one or
    the other within a strategy.
    """

    def __init__(self, search: Search) -> None:
        self._search = search
        self._slots: list[tuple[Saved, float] | None] = [None, None]
        self._intensity = self._depth = 0.2
        # Going to either of these costs no copy.
        self._current: Saved | None = None
        self._candidate: Saved | None = None

    def _checked(self, slot: int) -> int:
        if not 0 <= slot < len(self._slots):
            raise IndexError(f"there is no slot {slot} in a memory of size {len(self._slots)}")
        return slot

    def _held(self, slot: int) -> tuple[Saved, float]:
        if held := self._slots[self._checked(slot)]:
            return held
        raise InputError(f"slot {slot} holds no solution yet")

    def _go_to(self, slot: int) -> None:
        saved, _ = self._held(slot)
        best = self._search.best
        if saved is self._candidate:
            self._search.accept()
        else:
            self._search.reject()
            if saved is not self._current:
                self._search.restore(saved)
                self._search.accept()
        self._current = self._candidate = saved
        if self._search.best != best:
            # With several jobs, a decision may move the search to another job's best.
            self._current = self._candidate = None
            self._go_to(slot)

    def _store(self, slot: int) -> float:
        self._candidate = self._search.save()
        self._slots[self._checked(slot)] = self._candidate, self._search.candidate
        return self._search.candidate

    def set_memory_size(self, size: int) -> None:
        """There are two slots at first. Those that remain keep their solutions."""
        size = _checks.whole("size", size, 0, 10**7)
        self._slots = self._slots[:size] + [None] * (size - len(self._slots))

    def initialise_solution(self, slot: int) -> None:
        """The first call takes the search's own starting solution; later ones build a new one."""
        if self._candidate is not None:
            self._search.restart()
        self._store(slot)

    def apply_heuristic(self, heuristic: int, *slots: int) -> float:
        """Take `source, destination` or `source, mate, destination`, and return the new value.

        A crossover with one parent makes a copy of it.
        """
        if len(slots) not in (2, 3):
            raise TypeError("give a source and a destination, or two sources and a destination")
        self._go_to(slots[0])
        mate, _ = self._held(slots[-2])
        self._search.apply(heuristic, intensity=self._intensity, depth=self._depth, mate=mate)
        return self._store(slots[-1])

    def copy_solution(self, source: int, destination: int) -> None:
        """Put the solution of one slot into another too."""
        self._slots[self._checked(destination)] = self._held(source)

    def compare_solutions(self, first: int, second: int) -> bool:
        """Whether two slots hold the same solution."""
        if self.get_function_value(first) != self.get_function_value(second):
            return False
        self._go_to(first)
        self._candidate, _ = self._held(second)
        self._search.restore(self._candidate)
        return not self._search.changed

    def get_function_value(self, slot: int) -> float:
        """The value of a slot's solution, which is minimised."""
        return self._held(slot)[1]

    def get_best_solution_value(self) -> float:
        """The lowest value of the whole search so far."""
        return self._search.best

    def get_number_of_heuristics(self) -> int:
        """Heuristics are numbered from 0 up to this."""
        return len(self._search.heuristics)

    def get_heuristics_of_type(self, kind: str) -> list[int]:
        """`kind` is one of this module's four constants. Without any the list is empty."""
        return self._search.indices(kind)

    def get_heuristics_that_use_intensity_of_mutation(self) -> list[int]:
        """The indices of those that the intensity affects."""
        return [index for index, h in enumerate(self._search.heuristics) if h.uses_intensity]

    def get_heuristics_that_use_depth_of_search(self) -> list[int]:
        """The indices of those that the depth affects."""
        return [index for index, h in enumerate(self._search.heuristics) if h.uses_depth]

    def get_heuristic_call_record(self) -> list[int]:
        """The calls of each heuristic so far, by index."""
        return [usage.calls for usage in self._search.usage]

    def get_intensity_of_mutation(self) -> float:
        """It is 0.2 at first."""
        return self._intensity

    def set_intensity_of_mutation(self, intensity: float) -> None:
        """A value outside 0 to 1 becomes the nearer of them."""
        self._intensity = min(max(intensity, 0.0), 1.0)

    def get_depth_of_search(self) -> float:
        """It is 0.2 at first."""
        return self._depth

    def set_depth_of_search(self, depth: float) -> None:
        """A value outside 0 to 1 becomes the nearer of them."""
        self._depth = min(max(depth, 0.0), 1.0)

    def has_time_expired(self) -> bool:
        """Whether any limit of the search is reached."""
        return not self._search.running

    def get_time_limit(self) -> int:
        """Always 600,000: whatever the budget, it stands for the competition's ten minutes."""
        return _MILLISECONDS

    def get_elapsed_time(self) -> float:
        """The part of `get_time_limit` that is spent."""
        return self._search.used * _MILLISECONDS
