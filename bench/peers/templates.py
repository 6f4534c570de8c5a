"""CRF++ unigram templates as a quick feature function for python-crfsuite."""

import re
from collections.abc import Sequence

MACRO = re.compile(rb"%x\[(-?\d+),(\d+)\]")


class Templates:
    def __init__(self, text: bytes) -> None:
        # Each template becomes a format string and the (row, column) cells that fill it.
        self.formats: list[tuple[bytes, list[tuple[int, int]]]] = []
        for line in text.splitlines():
            if line == b"B":  # CRFsuite always has plain transitions.
                continue
            if not line.startswith(b"U") or b"%" in MACRO.sub(b"", line):
                raise ValueError(f"only U templates with %x, and a bare B, are supported: {line!r}")
            cells = [(int(row), int(column)) for row, column in MACRO.findall(line)]
            self.formats.append((MACRO.sub(b"%b", line), cells))
        self.reach = max(abs(row) for _, cells in self.formats for row, _ in cells)
        self.before = [b"_B-%d" % distance for distance in range(self.reach, 0, -1)]
        self.after = [b"_B+%d" % distance for distance in range(1, self.reach + 1)]

    def expand(self, tokens: Sequence[Sequence[str]]) -> list[tuple[bytes, ...]]:
        """The attributes of each token.

        The loops over tokens run in C (map, zip), and bytes spare python-crfsuite an encoding per attribute.
        """
        start, end = self.reach, self.reach + len(tokens)
        columns = [[*self.before, *map(str.encode, column), *self.after] for column in zip(*tokens)]
        expansions = [
            map(pattern.__mod__, zip(*[columns[column][start + row : end + row] for row, column in cells]))
            for pattern, cells in self.formats
        ]
        return list(zip(*expansions))
