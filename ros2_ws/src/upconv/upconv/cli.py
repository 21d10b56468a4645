"""The `upconv` command. Each subcommand imports what it needs, so that starting one loads no other's libraries."""

import importlib.util
import json
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from upconv import Segmenter, UpconvError
from upconv.files import atomic

app = typer.Typer(
    help="Segment body parts and roads; train, export and score the networks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Model = Annotated[str, typer.Argument(help="parts, road, or an ONNX file from `upconv export`.")]
Data = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder that holds the datasets.")]
Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads; every core if not given.")]
Split = Annotated[str, typer.Option(help="Score the frames that SPLIT.txt lists.")]
JsonFile = Annotated[Path | None, typer.Option("--json", dir_okay=False, help="Also write the figures here.")]


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
def train(
    config: Annotated[Path, typer.Argument(help="A YAML file; models/ has examples.")],
    data: Data = Path(),
    out: Annotated[Path | None, typer.Option(file_okay=False, help="runs/NAME for NAME.yaml if not given.")] = None,
    start_from: Annotated[Path | None, typer.Option(help="Begin with this checkpoint's weights.")] = None,
) -> None:
    """Train a network into OUT/checkpoint.pt. Run it again to resume."""
    _need_training_extra()
    from upconv.training import loop
    from upconv.training.config import read_config

    print(loop.train(read_config(config), data, out or Path("runs", config.stem), start_from))


@app.command()
def export(
    checkpoint: Annotated[Path, typer.Argument(help="From `upconv train`.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The ONNX file to write.")],
) -> None:
    """Turn a checkpoint into a model file, and check it against torch."""
    _need_training_extra()
    from upconv.training.export import export as export_checkpoint

    difference = export_checkpoint(checkpoint, out)
    print(f"{out}: {out.stat().st_size / 1e6:.1f} MB, probabilities within {difference:.0e} of torch's")


def _need_training_extra() -> None:
    if missing := [
        name for name in ("onnx", "pydantic", "timm", "torch", "yaml") if not importlib.util.find_spec(name)
    ]:
        raise UpconvError(f"this needs {', '.join(missing)}: run pip install '.[train]' in the repository")


def _write_json(path: Path | None, figures: object) -> None:
    if path:
        with atomic(path) as partial:
            partial.write_text(json.dumps(figures, indent=2) + "\n")


def main() -> None:
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    logging.getLogger("upconv").setLevel(logging.INFO)
    try:
        app()
    except (UpconvError, OSError) as error:
        sys.exit(f"upconv: {error}")
