"""The `upconv` command. Each subcommand imports what it needs, so that starting one loads no other's libraries."""

import logging
import sys

import typer

from upconv.cli import scoring, segmenting, training
from upconv.errors import UpconvError, one_line

app = typer.Typer(
    help="Segment body parts, roads and street scenes; train, export and score the networks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    segmenting.segment,
    segmenting.download,
    scoring.evaluate,
    scoring.benchmark,
    training.train,
    training.finetune,
    training.export,
    training.lift_sides,
):
    app.command()(command)


class _CurrentStderr:
    """A progress bar swaps sys.stderr, so that lines appear above it instead of through it."""

    def write(self, text: str) -> None:
        sys.stderr.write(text)


def main() -> None:
    logging.basicConfig(format="%(message)s", level=logging.ERROR, stream=_CurrentStderr())
    logging.getLogger("upconv").setLevel(logging.INFO)
    try:
        app()
    except (UpconvError, OSError) as error:
        sys.exit(f"upconv: {one_line(error)}")
