"""Progress bars, on a terminal only and never on standard output."""

from collections.abc import Iterable
from typing import TypeVar

import rich.progress
from rich.console import Console
from rich.markup import escape

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    console = Console(stderr=True)
    if not console.is_terminal:
        return items
    return rich.progress.track(items, escape(description), total, console=console, transient=True)
