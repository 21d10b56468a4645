"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Model = Annotated[str, typer.Argument(help="parts, road, scene, or an ONNX file from `upconv export`.")]
Data = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder that holds the datasets.")]
Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads; every core if not given.")]
Device = Annotated[str, typer.Option(help="cpu, or cuda for an NVIDIA GPU.")]
Split = Annotated[str, typer.Option(help="Score the frames that SPLIT.txt lists.")]
JsonFile = Annotated[Path | None, typer.Option("--json", dir_okay=False, help="Also write the figures here.")]
