"""The ways in which people save one and the same file."""

import bz2
import gzip
import lzma
import re

import pytest

ACCENTED = "Zoë_Müller_語"


def _edit(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, flags=re.M)


#: A tab stands for the spaces within a line, except in the text between quotes.
SPACES = r' +(?=[^"\n]*("[^"\n]*"[^"\n]*)*$)'
EDITS = {
    "mark": lambda text: "\ufeff" + text,
    "crlf": _edit("\n", "\r\n"),
    "tabs": _edit(SPACES, "\t"),
    "blank lines": _edit("^", "\n \n"),
    "trailing spaces": _edit("$", " \t"),
    "indented": _edit("^", "  "),
    "no final newline": str.rstrip,
    "accents": _edit("Example", ACCENTED),
}


class Form:
    """`edits` change the text, and `pack` makes bytes of it."""

    def __init__(self, folder, edits=(), pack=str.encode, name="{}"):
        self.folder, self.edits, self.pack, self.name = folder, edits, pack, name

    def save(self, name, text):
        for edit in self.edits:
            text = edit(text)
        path = self.folder / self.name.format(name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(self.pack(text))
        return path

    def spelling(self, text):
        """What `text` is expected to have become in a result."""
        return text.replace("Example", ACCENTED) if EDITS["accents"] in self.edits else text


def _packed(compress):
    return lambda text: compress(text.encode())


FORMS = {name: {"edits": [edit]} for name, edit in EDITS.items()} | {
    "path": {"name": "мои файлы #1/数据 é {}"},
    "gzip": {"pack": _packed(gzip.compress), "name": "{}.gz"},
    "xz": {"pack": _packed(lzma.compress), "name": "{}.xz"},
    "bzip2": {"pack": _packed(bz2.compress), "name": "{}.bz2"},
    "gzip by another name": {"pack": _packed(gzip.compress)},
    "all at once": {
        "edits": [*reversed(EDITS.values())],
        "pack": _packed(gzip.compress),
        "name": "мои файлы/{}.gz",
    },
}


@pytest.fixture(params=FORMS)
def form(request, tmp_path):
    return Form(tmp_path, **FORMS[request.param])
