"""ScaleNet (Ansari et al., 2018): estimated depth chooses how widely each pixel looks."""

import math
from collections.abc import Sequence

import timm
import torch
from torch import nn
from torch.nn import functional

from upconv.networks.base import Network, Prediction
from upconv.networks.refinement import conv_block, refinements

GATE_STRIDE = 8
RATES = (1, 2, 4, 8)
FAR_METRES_PER_PIXEL = 0.05
"""Beyond it the rate is 1. The rate doubles each time the depth halves, so a filter spans about the same metres."""
_BLEND = 0.2  # of a depth range's width; without it a pixel on the border between two rates would flicker


class DepthGate(nn.Module):
    """One 3×3 filter, applied at each pixel with the dilation rate that the pixel's depth range asks for."""

    def __init__(self, channels: int, fixed_rate: int | None) -> None:
        super().__init__()
        self.filter = nn.Conv2d(channels, channels, 3, bias=False)
        self.finish = nn.Sequential(nn.BatchNorm2d(channels), nn.ReLU(True))
        self._fixed_rate = fixed_rate

    def forward(self, features: torch.Tensor, log_metres_per_pixel: torch.Tensor) -> torch.Tensor:
        first, *wider = [self._fixed_rate] if self._fixed_rate else RATES
        halvings = (math.log(FAR_METRES_PER_PIXEL) - log_metres_per_pixel.detach()) * (1 / math.log(2))
        chosen = self._at_rate(features, first)
        for index, rate in enumerate(wider):
            is_nearer = ((halvings - index) * (1 / _BLEND) + 0.5).clamp(0, 1).to(chosen.dtype)
            chosen = chosen + is_nearer * (self._at_rate(features, rate) - chosen)
        return self.finish(chosen)

    def _at_rate(self, features: torch.Tensor, rate: int) -> torch.Tensor:
        return functional.conv2d(features, self.filter.weight, padding=rate, dilation=rate)


class ScaleNet(Network):
    """The paper's has `encoder_stride` 8 and one width. With a coarser encoder, refinement stages lead to the gate.

    `widths` gives the filters of the head and then of each stage; stages finer than stride 8 follow the gate.
    """

    def __init__(
        self,
        encoder: str,
        class_count: int,
        widths: Sequence[int],
        encoder_stride: int,
        fixed_rate: int | None,
        pretrained: bool,
    ) -> None:
        dilation = {"output_stride": encoder_stride} if encoder_stride < 32 else {}
        features = timm.create_model(encoder, pretrained=pretrained, features_only=True, **dilation)
        super().__init__(features.pretrained_cfg)
        self.encoder = features
        last_at_stride = {stride: level for level, stride in enumerate(features.feature_info.reduction())}
        self._levels = [last_at_stride[encoder_stride >> stage] for stage in range(len(widths))]
        deepest, *finer = (features.feature_info.channels(level) for level in self._levels)
        self.head = nn.Sequential(conv_block(deepest, widths[0], 3), conv_block(widths[0], widths[0], 3))
        self.stages = refinements(widths, finer, dropout=0)
        self._stages_before_gate = int(math.log2(encoder_stride // GATE_STRIDE))
        width = widths[self._stages_before_gate]
        self.depth = nn.Sequential(conv_block(width, width // 2, 1), nn.Conv2d(width // 2, 1, 3, padding=1))
        nn.init.constant_(self.depth[1].bias, math.log(FAR_METRES_PER_PIXEL / 2))
        self.gate = DepthGate(width, fixed_rate)
        self.classifier = nn.Conv2d(widths[-1], class_count, 1)

    def predict(self, normalised: torch.Tensor) -> Prediction:
        levels = self.encoder(normalised)
        deepest, *finer = (levels[level] for level in self._levels)
        steps = list(zip(self.stages, finer, strict=True))
        features = self.head(deepest)
        for stage, fine in steps[: self._stages_before_gate]:
            features = stage(features, fine)
        log_metres_per_pixel = self.depth(features).float()
        features = features + self.gate(features, log_metres_per_pixel)
        for stage, fine in steps[self._stages_before_gate :]:
            features = stage(features, fine)
        on_same_grid = functional.interpolate(log_metres_per_pixel, size=features.shape[2:], mode="bilinear")
        return Prediction(self.classifier(features), on_same_grid)
