"""The commands that measure models."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from upconv.cli.options import Device, JsonFile, Model, Split, Threads
from upconv.errors import DatasetError
from upconv.files import write_json


def evaluate(
    model: Model,
    dataset: Annotated[str, typer.Option(help="The layout, such as kitti_road, freiburg_sitting or folder.")],
    root: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The dataset's folder.")],
    split: Split = "val",
    moved: Annotated[bool, typer.Option(help="Mirror each picture and move it within a larger frame.")] = False,
    json_file: JsonFile = None,
    report: Annotated[Path | None, typer.Option(dir_okay=False, help="Also write an HTML report here.")] = None,
    submission: Annotated[
        Path | None, typer.Option(file_okay=False, help="Write KITTI Road's result files into this folder.")
    ] = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Score a model, or a checkpoint (.pt), on a dataset, in percent."""
    from upconv import Segmenter, evaluation
    from upconv.evaluation.kitti import write_submission
    from upconv.evaluation.layout import score_tables
    from upconv.evaluation.report import Report
    from upconv.tables import print_rows

    if submission and (dataset != "kitti_road" or moved):
        raise DatasetError("--submission is for --dataset kitti_road, without --moved")
    if (unlabelled := submission and split == "testing") and (json_file or report):
        raise DatasetError("split 'testing' has no labels, so there is nothing for --json or --report")
    segmenter = Segmenter.load(model, threads, device)
    if submission:
        print(f"{submission}: {write_submission(segmenter, root, split, submission)} files")
    if unlabelled:
        return
    page = Report()
    scores = evaluation.evaluate(segmenter, dataset, root, split, moved, page if report else None)
    print_rows(row for table in score_tables(scores) for row in table)
    if json_file:
        write_json(json_file, scores)
    if report:
        page.write(report, Path(model).name, scores)


def benchmark(
    data: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Score on these datasets.")] = None,
    peers: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Other makers' models.")] = None,
    split: Split = "val",
    threads: Threads = 2,
    avx2: Annotated[bool, typer.Option(help="Hold ours and the peers to AVX2, as on an older processor.")] = False,
    json_file: JsonFile = None,
) -> None:
    """Time and score the shipped models, beside any peers, in one run."""
    from upconv.benchmark import avx2_environment, compare
    from upconv.tables import print_rows

    if avx2:
        options = {"data": data, "peers": peers, "split": split, "threads": threads, "json": json_file}
        again = [sys.executable, "-m", "upconv", "benchmark", *(f"--{key}={x}" for key, x in options.items() if x)]
        raise typer.Exit(subprocess.run(again, env=os.environ | avx2_environment()).returncode)
    rows = compare(data, peers, split, threads)
    print_rows(rows)
    if json_file:
        write_json(json_file, rows)
