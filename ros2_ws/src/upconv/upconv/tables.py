"""Figures as tables on the terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table


def print_rows(rows: Iterable[Mapping[str, Any]]) -> None:
    """One table for the rows that have the same keys."""
    tables: dict[tuple[str, ...], Table] = {}
    for row in rows:
        columns = (Column(key.replace("_", " "), overflow="fold", no_wrap=not index) for index, key in enumerate(row))
        table = tables.setdefault(tuple(row), Table(*columns, box=box.SIMPLE))
        table.add_row(*(as_text(value) for value in row.values()))
    Console(markup=False, emoji=False).print(*tables.values())


def as_text(value: Any) -> str:
    return f"{value:.2f}" if isinstance(value, float) else "-" if value is None else str(value)
