"""The commands that measure models."""

import json
from pathlib import Path
from typing import Annotated

import typer

from upconv import Segmenter
from upconv.cli.options import JsonFile, Model, Split, Threads
from upconv.files import atomic


def evaluate(
    model: Model,
    dataset: Annotated[str, typer.Option(help="The layout, such as kitti_road, freiburg_sitting or folder.")],
    root: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The dataset's folder.")],
    split: Split = "val",
    moved: Annotated[bool, typer.Option(help="Mirror each picture and move it within a larger frame.")] = False,
    json_file: JsonFile = None,
    threads: Threads = None,
) -> None:
    """Score a model on a dataset, in percent."""
    from upconv import evaluation
    from upconv.tables import print_scores

    scores = evaluation.evaluate(Segmenter.load(model, threads), dataset, root, split, moved)
    print_scores(scores)
    _write_json(json_file, scores)


def benchmark(
    data: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Score on these datasets.")] = None,
    peers: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Other makers' models.")] = None,
    split: Split = "val",
    threads: Threads = 2,
    json_file: JsonFile = None,
) -> None:
    """Time and score the shipped models, beside any peers, in one run."""
    from upconv.benchmark import compare
    from upconv.tables import print_rows

    rows = compare(data, peers, split, threads)
    print_rows(rows)
    _write_json(json_file, rows)


def _write_json(path: Path | None, figures: object) -> None:
    if path:
        with atomic(path) as partial:
            partial.write_text(json.dumps(figures, indent=2) + "\n")
