"""Prints tables as Markdown, and keeps the list of results that disagree."""

import sys
from collections.abc import Mapping


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Report:
    def __init__(self) -> None:
        self.failures: list[str] = []

    def check(self, what: str, error: float, tolerance: float) -> None:
        if not error <= tolerance:  # NaN fails too
            self.failures.append(f"{what}: off by {error:.3g}, and {tolerance:.3g} is allowed")
            progress(self.failures[-1])

    @staticmethod
    def table(title: str, columns: Mapping[str, Mapping[str, str]]) -> None:
        """`columns` maps each heading to its cells, by the name of their row."""
        names = dict.fromkeys(name for cells in columns.values() for name in cells)
        rows = [[title, *columns], ["---"] + ["---:"] * len(columns)]
        rows += [[name] + [cells.get(name, "") for cells in columns.values()] for name in names]
        print("", *("| " + " | ".join(row) + " |" for row in rows), sep="\n", flush=True)
