"""The commands that need torch."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from upconv.cli.options import Data, Model
from upconv.errors import UpconvError

OnnxFile = Annotated[Path, typer.Option(dir_okay=False, help="The ONNX file to write.")]

_TRAINING_EXTRA = ("accelerate", "onnx", "pydantic", "tensorboard", "timm", "torch", "yaml")


def train(
    config: Annotated[Path, typer.Argument(help="A YAML file; models/ has examples.")],
    data: Data = Path(),
    out: Annotated[Path | None, typer.Option(file_okay=False, help="runs/NAME for NAME.yaml if not given.")] = None,
    start_from: Annotated[str | None, typer.Option(help="Begin with this model's or checkpoint's weights.")] = None,
) -> None:
    """Train a network into OUT/checkpoint.pt. Run it again to resume."""
    _need_training_extra()
    from upconv.training import loop
    from upconv.training.config import read_config

    print(loop.train(read_config(config), data, out or Path("runs", config.stem), start_from))


def finetune(
    model: Model,
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="images/, masks/ and classes.txt.")],
    out: OnnxFile,
    steps: Annotated[int, typer.Option(min=1)] = 1000,
) -> None:
    """Fit a model to your own pictures and classes. The run is kept beside OUT; run it again to resume."""
    _need_training_extra()
    from upconv.training import loop
    from upconv.training.export import check_model_name
    from upconv.training.finetune import finetuning_config

    check_model_name(out)
    export(loop.train(finetuning_config(model, folder, steps), Path(), out.with_suffix(".run"), model), out)


def export(
    checkpoint: Annotated[Path, typer.Argument(help="From `upconv train`.")],
    out: OnnxFile,
    average_with: Annotated[
        list[str] | None, typer.Option(help="An earlier stage's model or checkpoint, to average the weights with.")
    ] = None,
) -> None:
    """Turn a checkpoint into a model file, and check it against torch."""
    _need_training_extra()
    from upconv.training.export import export as export_checkpoint

    difference = export_checkpoint(checkpoint, out, average_with or ())
    print(f"{out}: {out.stat().st_size / 1e6:.1f} MB, outputs within {difference:.0e} of torch's")


def lift_sides(
    root: Annotated[Path, typer.Option(exists=True, file_okay=False, help="PASCAL-Person-Part's folder.")],
    pose_model: Annotated[Path, typer.Option(exists=True, dir_okay=False, help="pose_landmark_full.tflite.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The plain folder dataset to write.")],
) -> None:
    """Give PASCAL's six-part training labels sides, hands and feet, from a pose network's joints."""
    from upconv.datasets import open_dataset
    from upconv.training import lifting

    share = lifting.lift_sides(open_dataset("pascal_person_part", root, "train"), pose_model, out)
    print(f"{out}: {share:.0%} of limb pixels have a side")


def _need_training_extra() -> None:
    if missing := [name for name in _TRAINING_EXTRA if not importlib.util.find_spec(name)]:
        raise UpconvError(f"this needs {', '.join(missing)}: run pip install '.[train]' in the repository")
