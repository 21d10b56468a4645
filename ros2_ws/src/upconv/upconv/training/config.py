"""A training run's settings, read from YAML. docs/training.md explains each key."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import Field, PositiveFloat, PositiveInt, ValidationError, model_validator

from upconv.errors import ConfigError
from upconv.inference.model_file import SIZE_STEP, ModelInfo
from upconv.networks.base import Network
from upconv.taxonomy import BACKGROUND, PARTS, PARTS_4, PARTS_6, ROAD, SCENE, SCENE_11, UNLABELLED
from upconv.training.architectures import Architecture, Refinement, Section, Share
from upconv.yaml_files import read_yaml

CLASS_SETS = {
    **{"parts": PARTS, "parts_6": PARTS_6, "parts_4": PARTS_4},
    **{"road": ROAD, "scene": SCENE, "scene_11": SCENE_11},
}

Side = Annotated[int, Field(gt=0, le=4096, multiple_of=SIZE_STEP)]
Angle = Annotated[float, Field(ge=0, le=180)]
Weight = Annotated[float, Field(ge=0)]


class Source(Section):
    """A dataset, when and how often it is drawn, and how its pictures are varied."""

    dataset: str
    folder: str | None = None
    split: str = "train"
    weight: PositiveFloat = 1.0
    during: tuple[Share, Share] = (0.0, 1.0)
    zoom: tuple[PositiveFloat, PositiveFloat] = (0.7, 1.4)
    stretch: Share = 0.1
    rotation_deg: Angle = 0.0
    mirror: Share = 0.5
    hue_deg: Angle = 20.0
    lighting: bool = True
    focus: Share = 0.7
    objects: Share = 0.0
    object_margin_px: PositiveInt | None = None
    near_share: Share = 1.0
    paste: Share = 0.0
    redress: Share = 0.0
    splice: Share = 0.0
    graft: Share = 0.0
    grafted: tuple[str, ...] = ()
    shadows: Share = 0.0

    def is_drawn_at(self, progress: float) -> bool:
        return self.during[0] <= progress < self.during[1]


class Config(Section):
    format_version: Literal[1] = 1
    classes: str | tuple[str, ...]
    input_size: tuple[Side, Side]
    second_look: tuple[Side, Side] | None = None
    crop_size: tuple[Side, Side]
    network: Architecture = Refinement()
    sources: Annotated[tuple[Source, ...], Field(min_length=1)]
    steps: PositiveInt
    batch_size: PositiveInt = 16
    staged: bool = False
    optimizer: Literal["muon", "adamw", "sgd"] = "muon"
    momentum: Annotated[float, Field(ge=0, lt=1)] = 0.9
    learning_rate: PositiveFloat = 1e-3
    final_rate_share: Share = 0.0
    decay_power: Weight = 1.0
    weight_decay: Share = 0.02
    overlap_weight: Weight = 0.5
    side_weight: Weight = 0.0
    depth_weight: Weight = 1.0
    bfloat16: bool = False
    frozen: tuple[str, ...] = ()
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if isinstance(self.classes, str) and self.classes not in CLASS_SETS:
            raise ValueError(f"classes must be a list of names or one of {', '.join(CLASS_SETS)}")
        names = self.info.classes
        if not 2 <= len(set(names)) == len(names) < UNLABELLED:
            raise ValueError(f"classes must be 2 to {UNLABELLED - 1} different names")
        if self.second_look and names[0] != BACKGROUND:
            raise ValueError("second_look needs background as the first class")
        if unknown := {name for source in self.sources for name in source.grafted} - set(names):
            raise ValueError(f"grafted: {', '.join(sorted(unknown))} is none of the classes")
        if self.staged and self.network.architecture not in ("fcn_8s", "part_net", "fast_net"):
            raise ValueError("only fcn_8s, part_net and fast_net can be staged")
        for progress in {0.0, *(source.during[1] for source in self.sources)} - {1.0}:
            if not any(source.is_drawn_at(progress) for source in self.sources):
                raise ValueError(f"no source is drawn from {progress:g} of the way on; check `during`")
        return self

    @property
    def info(self) -> ModelInfo:
        names = CLASS_SETS[self.classes] if isinstance(self.classes, str) else self.classes
        return ModelInfo(names, self.input_size, self.second_look)

    def build_network(self, pretrained: bool = False) -> Network:
        return self.network.build(len(self.info.classes), pretrained)


def read_config(path: Path) -> Config:
    return check_config(_read_settings(path), str(path))


def check_config(settings: Any, origin: str) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'config'}: "
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise ConfigError(f"{origin}: {'; '.join(faults)}") from error


def _read_settings(path: Path, extending: tuple[Path, ...] = ()) -> Any:
    """The file's keys over those of the one it `extends`. `network` is merged, unless it names an architecture."""
    if path.resolve() in extending:
        raise ConfigError(f"{path}: extends itself")
    try:
        settings = read_yaml(path)
    except yaml.YAMLError as error:
        raise ConfigError(f"{path}: is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict) or "extends" not in settings:
        return settings
    base = _read_settings(path.parent / str(settings.pop("extends")), (*extending, path.resolve()))
    try:
        network = settings.get("network", {})
        return base | settings | {"network": ({} if "architecture" in network else base.get("network", {})) | network}
    except (AttributeError, TypeError) as error:
        raise ConfigError(f"{path}: it, the file that it extends and their `network` must each hold keys") from error
