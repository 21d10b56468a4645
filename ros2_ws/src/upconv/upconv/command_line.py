"""How every command starts and ends: an error that the user can fix is one line and a non-zero status."""

import logging
import sys
from collections.abc import Callable
from typing import NoReturn

import typer

from upconv.errors import UpconvError, one_line


class _CurrentStderr:
    """A progress bar swaps sys.stderr, so that lines appear above it instead of through it."""

    def write(self, text: str) -> None:
        sys.stderr.write(text)


def application(*commands: Callable[..., None], summary: str | None = None) -> typer.Typer:
    """One command, or several as subcommands. Help is plain text, which appears in half the time."""
    app = typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    for command in commands:
        app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return app


def run(app: typer.Typer, name: str) -> NoReturn:
    logging.basicConfig(format="%(message)s", level=logging.ERROR, stream=_CurrentStderr())
    logging.getLogger("upconv").setLevel(logging.INFO)
    try:
        sys.exit(app(prog_name=name, standalone_mode=False))
    except typer.TyperException as error:
        print(f"{name}: {error.format_message().rstrip('.')} (see --help)", file=sys.stderr)
        sys.exit(error.exit_code)
    except (UpconvError, OSError) as error:
        sys.exit(f"{name}: {one_line(error)}")
