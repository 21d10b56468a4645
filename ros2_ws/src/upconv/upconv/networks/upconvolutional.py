"""FCN-8s, Part-Net and Fast-Net, which differ only in their Design, and M-Net, which is two Fast-Nets.

docs/papers.md lists what the paper leaves open and what is chosen here.
"""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

from upconv.networks.base import Network, Prediction
from upconv.networks.contraction import LEVELS, Contraction

_BORDER_PX = 99  # with the first convolution's own pixel, the paper's padding of 100


@dataclass(frozen=True)
class Design:
    encoder: str
    pretrained: bool
    class_count: int
    head_width: int
    head_kernel: int
    filters: int
    """Of each refinement but the last, which has one for each class."""
    stages: int = LEVELS
    dropout: float = 0.0
    wide_border: bool = False
    """Pad the picture once, by 100 pixels, instead of padding the head and trimming each up-convolution."""
    linear: bool = False
    """Refine as FCN does: without a ReLU, and with 1×1 convolutions on the encoder's features."""


class Stage(nn.Module):
    """An up-convolution and a ReLU, plus a convolution of the encoder's features after feature-map dropout.

    It starts as a bilinear enlargement in which filter i carries class i mod classes, so adding it spoils nothing.
    """

    def __init__(self, design: Design, inputs: int, outputs: int, skip_channels: int | None) -> None:
        super().__init__()
        self.up = nn.ConvTranspose2d(inputs, outputs, 4, 2, padding=0 if design.wide_border else 1, bias=False)
        ramp = torch.tensor([0.25, 0.75, 0.75, 0.25])
        self.up.weight.data = _carrying(inputs, outputs, design.class_count)[..., None, None] * ramp.outer(ramp)
        self.skip, self.activation = None, nn.Identity()
        if skip_channels:
            kernel = 1 if design.linear else 3
            convolution = nn.Conv2d(skip_channels, outputs, kernel, padding=kernel // 2)
            nn.init.normal_(convolution.weight, std=1e-3)
            self.skip = nn.Sequential(convolution, nn.Dropout2d(design.dropout))
            self.activation = nn.Identity() if design.linear else nn.ReLU()

    def forward(self, coarse: torch.Tensor, fine: torch.Tensor | None) -> torch.Tensor:
        """`fine` begins where the enlarged map does; whichever reaches further is trimmed."""
        enlarged = self.activation(self.up(coarse))
        return _add(enlarged, self.skip(_trimmed(fine, enlarged))) if self.skip else enlarged


class UpConvNet(Network):
    """Scores at the picture's own size. `active_stages` may be lowered to train one refinement at a time."""

    def __init__(self, design: Design, last_filters: int | None = None) -> None:
        padding = 0 if design.wide_border else design.head_kernel // 2
        contraction = Contraction(
            design.encoder, design.pretrained, design.class_count, design.head_width, design.head_kernel, padding
        )
        super().__init__(contraction.pretrained_cfg)
        self.contraction, self.design, self.active_stages = contraction, design, design.stages
        widths = [design.class_count, *[design.filters] * (design.stages - 1), last_filters or design.class_count]
        skips = [*contraction.skip_channels, None]
        self.stages = nn.ModuleList(Stage(design, widths[i], widths[i + 1], skips[i]) for i in range(design.stages))

    def predict(self, normalised: torch.Tensor) -> Prediction:
        border = _BORDER_PX if self.design.wide_border else 0
        maps, skips = self.contraction(functional.pad(normalised, [border] * 4) if border else normalised)
        first_cell = self.design.head_kernel // 2 if border else 0  # where the maps begin, in the encoder's cells
        for stage, fine in zip(self.stages[: self.active_stages], [*skips, None], strict=False):
            first_cell = 2 * first_cell - 1 if border else 0
            maps = stage(maps, None if fine is None else fine[..., first_cell:, first_cell:])
        if self.active_stages < self.design.stages:
            to_classes = _carrying(maps.shape[1], self.design.class_count, self.design.class_count).to(maps)
            maps = functional.conv2d(maps, to_classes.T[..., None, None])
        if (stride := 2 ** (LEVELS - self.active_stages)) > 1:
            maps = functional.interpolate(maps, scale_factor=stride, mode="bilinear")
        offset = border - first_cell * stride
        return Prediction(_trimmed(maps[..., offset:, offset:], normalised))


class MNet(Network):
    """A Fast-Net on the picture, into whose stages a second one, on the half-size picture, is fused."""

    def __init__(self, design: Design) -> None:
        high, low = UpConvNet(design), UpConvNet(design, last_filters=design.filters)
        super().__init__(high.contraction.pretrained_cfg)
        self.high, self.low = high, low
        self.fusions = nn.ModuleList(nn.Conv2d(design.filters, design.filters, 1) for _ in range(LEVELS - 1))
        for fusion in self.fusions:
            nn.init.dirac_(fusion.weight).data.mul_(0.5)

    def predict(self, normalised: torch.Tensor) -> Prediction:
        high, high_skips = self.high.contraction(normalised)
        low, low_skips = self.low.contraction(functional.avg_pool2d(normalised, 2, ceil_mode=True))
        low_skips.append(None)
        low = self.low.stages[0](low, low_skips[0])  # from here on, low is one stage ahead and so as fine as high
        for index, fusion in enumerate(self.fusions):
            high = self.high.stages[index](high, high_skips[index])
            low = self.low.stages[index + 1](low, low_skips[index + 1])
            high = fusion(_add(high, low)).relu()
        return Prediction(_trimmed(self.high.stages[-1](high, None), normalised))


def _carrying(inputs: int, outputs: int, class_count: int) -> torch.Tensor:
    """Inputs×outputs weights that give each output the mean of the inputs that carry its class."""
    same = (torch.arange(inputs)[:, None] % class_count == torch.arange(outputs) % class_count).float()
    return same / same.sum(0).clamp(min=1)


def _trimmed(maps: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    return maps[..., : like.shape[2], : like.shape[3]]


def _add(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    return _trimmed(first, second) + _trimmed(second, first)
