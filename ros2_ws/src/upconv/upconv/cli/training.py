"""The commands that need torch."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from upconv.cli.options import Data
from upconv.errors import UpconvError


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
