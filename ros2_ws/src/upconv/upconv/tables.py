"""Figures as tables on the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table


def print_scores(scores: Mapping[str, Any]) -> None:
    """One figure a line; a nested mapping gives a line for each of its entries."""
    rows = []
    for name, value in scores.items():
        parts = value if isinstance(value, dict) else {"": value}
        rows += [{"measure": f"{name} {part}".strip(), "value": figure} for part, figure in parts.items()]
    print_rows([row for row in rows if row["value"] is not None])


def print_rows(rows: Sequence[Mapping[str, Any]]) -> None:
    """One table for each run of rows that have the same keys."""
    tables: dict[tuple[str, ...], Table] = {}
    for row in rows:
        table = tables.setdefault(tuple(row), Table(*(key.replace("_", " ") for key in row), box=box.SIMPLE))
        table.add_row(*(_text(value) for value in row.values()))
    Console(markup=False).print(*tables.values())


def _text(value: Any) -> str:
    return f"{value:.1f}" if isinstance(value, float) else "-" if value is None else str(value)
