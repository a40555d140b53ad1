"""From the names and patterns in an experiment to what `load` and `named` take."""

import fnmatch
import glob
import re
from pathlib import Path

from ..errors import InputError
from ..problems import hyflex
from ..problems.loading import TAILLARD_INSTANCES

#: Controls, line ends and undecoded bytes. Other scripts need their joiners and wide spaces.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
BACKSLASH = "between double quotes a backslash begins an escape, so write a path with /"


def checked(name: object) -> str:
    """A name that can stand in a table."""
    if not (isinstance(name, str) and name.strip()) or UNPRINTABLE.search(name):
        escaped = isinstance(name, str) and re.search(r"[\b\t\n\f\r]", name)
        hint = f"; {BACKSLASH}" if escaped else ""
        raise InputError(f"a name must be one line of text, not {name!r}{hint}")
    return name.strip()


def located(name: str, folder: Path) -> str:
    """`name` as a path from here, if it is `FILE`, `FILE#member` or `FILE:name` in `folder`."""
    candidates = (name, name.rpartition("#")[0], name.partition(":")[0], name.rpartition(":")[0])
    found = any((folder / path).is_file() for path in candidates)
    return str(folder / name) if found else name


def expanded(pattern: str, folder: Path) -> list[str]:
    """The instances that a name, a pattern, `chesc` or `chesc/DOMAIN` stands for."""
    if pattern.startswith("~/"):
        pattern = str(Path(pattern).expanduser())
    family, _, domain = pattern.partition("/")
    if (folder / pattern).is_file():
        return [pattern]
    if family == "chesc" and not (domain and (folder / family).is_dir()):
        return _competition(domain)
    if not glob.has_magic(pattern):
        return [pattern]
    paths = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207 (absolute)
    found = [Path(path).as_posix() for path in paths if (folder / path).is_file()]
    if not found and family in ("hyflex", "taillard"):
        taillard = [f"taillard/{number}" for number in range(1, TAILLARD_INSTANCES + 1)]
        found = fnmatch.filter([*hyflex.entries(), *taillard], pattern)
    if not found:
        raise InputError(f"no instance matches {pattern!r} in {folder.resolve()}")
    return found


def _competition(domain: str) -> list[str]:
    entries = [entry for entry in hyflex.entries().values() if entry.competition]
    found = [entry.name for entry in entries if domain in ("", entry.domain)]
    if not found:
        domains = ", ".join(dict.fromkeys(entry.domain for entry in entries))
        raise InputError(f"the form is chesc or chesc/DOMAIN, with DOMAIN one of {domains}")
    return found
