"""The `network` section of a config: each architecture's settings, and the network that they make."""

from typing import Annotated, Any, Literal, Self

import torch
from pydantic import BaseModel, ConfigDict, Discriminator, Field, PositiveInt, Tag, model_validator

from upconv.errors import ConfigError
from upconv.networks.base import Network
from upconv.networks.contraction import LEVELS
from upconv.networks.refinement import RefinementNet
from upconv.networks.scale_net import GATE_STRIDE, ScaleNet
from upconv.networks.upconvolutional import Design, MNet, UpConvNet

Share = Annotated[float, Field(ge=0, le=1)]
Width = Annotated[int, Field(ge=2, le=8192)]
Widths = Annotated[tuple[Width, ...], Field(min_length=1, max_length=LEVELS)]
Stages = Annotated[int, Field(ge=0, le=LEVELS)]

_HEAVY_FILTERS = 256


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class _Architecture(Section):
    encoder: str = "vgg16.tv_in1k"
    pretrained: bool = True

    def build(self, class_count: int, pretrained: bool) -> Network:
        try:
            network = self._make(class_count, pretrained)
        except (AssertionError, LookupError, OSError, RuntimeError, TypeError) as error:
            reason = str(error).partition("\n")[0] or "it lacks the strides that this network needs"
            raise ConfigError(f"cannot make a network over encoder '{self.encoder}': {reason}") from error
        return network.to(memory_format=torch.channels_last)

    def _make(self, class_count: int, pretrained: bool) -> Network:
        raise NotImplementedError


class Refinement(_Architecture):
    architecture: Literal["refinement"] = "refinement"
    encoder: str = "mobilenetv4_conv_small.e2400_r224_in1k"
    widths: Widths = (160, 128, 64, 32)
    dropout: Share = 0.0

    def _make(self, class_count: int, pretrained: bool) -> Network:
        return RefinementNet(self.encoder, class_count, self.widths, self.dropout, pretrained)


class Fcn8s(_Architecture):
    architecture: Literal["fcn_8s"]
    head_width: Width = 4096
    wide_border: bool = True

    def _make(self, class_count: int, pretrained: bool) -> Network:
        shape = (self.head_width, 7, class_count)
        return UpConvNet(Design(self.encoder, pretrained, class_count, *shape, 2, 0, self.wide_border, linear=True))


class PartNet(_Architecture):
    architecture: Literal["part_net"]
    head_width: Width = 4096
    wide_border: bool = True
    stages: Stages = LEVELS
    dropout: Share = 0.5

    def _make(self, class_count: int, pretrained: bool) -> Network:
        shape = (self.head_width, 7, class_count, self.stages)
        return UpConvNet(Design(self.encoder, pretrained, class_count, *shape, self.dropout, self.wide_border))


class FastNets(_Architecture):
    """One Fast-Net, or the two of an M-Net."""

    architecture: Literal["fast_net", "m_net", "m_net_heavy"]
    head_width: Width = 1024
    filters_per_class: Annotated[int, Field(ge=1, le=256)] | None = None
    dropout: Share = 0.0

    def _make(self, class_count: int, pretrained: bool) -> Network:
        filters = class_count * (self.filters_per_class or 8)
        if self.architecture == "m_net_heavy" and not self.filters_per_class:
            filters = _HEAVY_FILTERS
        design = Design(self.encoder, pretrained, class_count, self.head_width, 3, filters, dropout=self.dropout)
        return UpConvNet(design) if self.architecture == "fast_net" else MNet(design)


class Scale(_Architecture):
    architecture: Literal["scale_net"]
    encoder: str = "resnet101.tv_in1k"
    encoder_stride: Literal[8, 16, 32] = 8
    widths: Widths = (512,)
    fixed_rate: PositiveInt | None = None

    @model_validator(mode="after")
    def _reach_the_gate(self) -> Self:
        if not 2 <= self.encoder_stride >> (len(self.widths) - 1) <= GATE_STRIDE:
            raise ValueError("each width after the first halves encoder_stride, which must end at 8, 4 or 2")
        return self

    def _make(self, class_count: int, pretrained: bool) -> Network:
        return ScaleNet(self.encoder, class_count, self.widths, self.encoder_stride, self.fixed_rate, pretrained)


def _name(settings: Any) -> str:
    fields = settings if isinstance(settings, dict) else getattr(settings, "__dict__", {})
    name = str(fields.get("architecture", "refinement"))
    return "fast_net" if name in ("m_net", "m_net_heavy") else name


Architecture = Annotated[
    Annotated[Refinement, Tag("refinement")]
    | Annotated[Fcn8s, Tag("fcn_8s")]
    | Annotated[PartNet, Tag("part_net")]
    | Annotated[FastNets, Tag("fast_net")]
    | Annotated[Scale, Tag("scale_net")],
    Discriminator(
        _name,
        custom_error_type="architecture",
        custom_error_message="architecture must be refinement, fcn_8s, part_net, fast_net, m_net, m_net_heavy "
        "or scale_net",
    ),
]
