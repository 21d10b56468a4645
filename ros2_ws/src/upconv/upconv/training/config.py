"""A training run's settings, read from YAML. docs/training.md explains each key."""

from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError, model_validator

from upconv.errors import ConfigError
from upconv.model_file import SIZE_STEP, ModelInfo
from upconv.taxonomy import PARTS, PARTS_4, PARTS_6, ROAD, UNLABELLED

CLASS_SETS = {"parts": PARTS, "parts_6": PARTS_6, "parts_4": PARTS_4, "road": ROAD}

Share = Annotated[float, Field(ge=0, le=1)]
Side = Annotated[int, Field(gt=0, le=4096, multiple_of=SIZE_STEP)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Network(_Section):
    encoder: str = "mobilenetv4_conv_small.e2400_r224_in1k"
    pretrained: bool = True
    widths: Annotated[tuple[PositiveInt, ...], Field(min_length=1, max_length=5)] = (160, 128, 64, 32)
    dropout: Share = 0.0


class Source(_Section):
    """A dataset, how often it is drawn, and how its pictures are varied."""

    dataset: str
    folder: str | None = None
    split: str = "train"
    weight: PositiveFloat = 1.0
    zoom: tuple[PositiveFloat, PositiveFloat] = (0.7, 1.4)
    rotation_deg: Annotated[float, Field(ge=0, le=180)] = 0.0
    mirror: Share = 0.5
    hue_deg: Annotated[float, Field(ge=0, le=180)] = 20.0
    focus: Share = 0.7
    paste: Share = 0.0
    redress: Share = 0.0


class Config(_Section):
    format_version: Literal[1] = 1
    classes: str | tuple[str, ...]
    input_size: tuple[Side, Side]
    crop_size: tuple[Side, Side]
    network: Network = Network()
    sources: Annotated[tuple[Source, ...], Field(min_length=1)]
    steps: PositiveInt
    batch_size: Annotated[int, Field(ge=2)] = 16
    learning_rate: PositiveFloat = 1e-3
    final_rate_share: Share = 0.0
    weight_decay: Share = 0.02
    overlap_weight: Annotated[float, Field(ge=0)] = 0.5
    side_weight: Annotated[float, Field(ge=0)] = 0.0
    bfloat16: bool = False
    frozen: tuple[str, ...] = ()
    seed: Annotated[int, Field(ge=0)] = 0

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        if isinstance(self.classes, str) and self.classes not in CLASS_SETS:
            raise ValueError(f"classes must be a list of names or one of {', '.join(CLASS_SETS)}")
        names = self.info.classes
        if not 2 <= len(set(names)) == len(names) < UNLABELLED:
            raise ValueError(f"classes must be 2 to {UNLABELLED - 1} different names")
        return self

    @property
    def info(self) -> ModelInfo:
        return ModelInfo(CLASS_SETS[self.classes] if isinstance(self.classes, str) else self.classes, self.input_size)


def read_config(path: Path) -> Config:
    try:
        return Config.model_validate(yaml.safe_load(path.read_bytes()))
    except yaml.YAMLError as error:
        raise ConfigError(f"{path}: is not valid YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'config'}: "
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise ConfigError(f"{path}: {'; '.join(faults)}") from error
