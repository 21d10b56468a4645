"""The commands that work on a user's own files."""

from pathlib import Path
from typing import Annotated

import typer

from upconv import Segmenter
from upconv.cli.options import Model, Threads


def segment(
    model: Model,
    inputs: Annotated[list[Path], typer.Argument(help="Pictures, videos, and folders of them.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the results.")],
    overlay: Annotated[bool, typer.Option(help="Also paint the labels over each picture and video.")] = True,
    threads: Threads = None,
) -> None:
    """Write class ids to OUT/STEM.png for a picture, and to OUT/STEM/000000.png… for a video."""
    from upconv.segment_files import segment_files

    failures = segment_files(Segmenter.load(model, threads), inputs, out, overlay)
    raise typer.Exit(1 if failures else 0)
