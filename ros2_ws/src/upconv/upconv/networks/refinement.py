"""The up-convolutional network of Oliveira et al.: a classifier's encoder, then stages that double the resolution."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import timm
import torch
from torch import nn
from torch.nn import functional


def conv_block(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


class Refinement(nn.Module):
    """One stage: the up-convolved coarse map, plus the encoder's finer features after feature-map dropout.

    The paper enlarges and then convolves; the other order, used here, takes a quarter of the multiplications.
    """

    def __init__(self, coarse_channels: int, fine_channels: int, width: int, dropout: float) -> None:
        super().__init__()
        self.up = conv_block(coarse_channels, width, 3)
        self.skip = conv_block(fine_channels, width, 1)
        self.dropout = nn.Dropout2d(dropout)

    def forward(self, coarse: torch.Tensor, fine: torch.Tensor) -> torch.Tensor:
        enlarged = functional.interpolate(self.up(coarse), size=fine.shape[2:], mode="bilinear")
        return enlarged + self.dropout(self.skip(fine))


class RefinementNet(nn.Module):
    """Maps N×H×W×3 RGB in 0…255 to N×classes×h×w scores, at the resolution of the last stage.

    `widths` gives the filters of the head and then of each stage, so its length sets the depth of refinement.
    """

    def __init__(self, encoder: str, class_count: int, widths: Sequence[int], dropout: float, pretrained: bool) -> None:
        super().__init__()
        levels = tuple(range(-len(widths), 0))
        self.encoder = timm.create_model(encoder, pretrained=pretrained, features_only=True, out_indices=levels)
        deepest, *finer = reversed(self.encoder.feature_info.channels())
        self.head = nn.Sequential(conv_block(deepest, widths[0], 1), conv_block(widths[0], widths[0], 3))
        self.stages = nn.ModuleList(
            Refinement(coarse, fine, width, dropout)
            for (coarse, width), fine in zip(pairwise(widths), finer, strict=True)
        )
        self.classifier = nn.Conv2d(widths[-1], class_count, 3, padding=1)
        # One mean and spread for all three colours is much quicker, and training takes up the small difference.
        self._mean, self._spread = (255 * fmean(self.encoder.pretrained_cfg[name]) for name in ("mean", "std"))

    def forward(self, rgb: torch.Tensor) -> torch.Tensor:
        *finer, deepest = self.encoder(((rgb.float() - self._mean) * (1 / self._spread)).permute(0, 3, 1, 2))
        features = self.head(deepest)
        for stage, fine in zip(self.stages, reversed(finer), strict=True):
            features = stage(features, fine)
        return self.classifier(features)
