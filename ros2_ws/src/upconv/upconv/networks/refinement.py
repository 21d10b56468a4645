"""The shipped form of Oliveira et al.'s network, rearranged for speed on a CPU."""

from collections.abc import Sequence
from itertools import pairwise

import timm
import torch
from torch import nn
from torch.nn import functional

from upconv.networks.base import Network, Prediction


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


class RefinementNet(Network):
    """Scores at the resolution of the last stage. `widths` gives the filters of the head and then of each stage."""

    def __init__(self, encoder: str, class_count: int, widths: Sequence[int], dropout: float, pretrained: bool) -> None:
        levels = tuple(range(-len(widths), 0))
        features = timm.create_model(encoder, pretrained=pretrained, features_only=True, out_indices=levels)
        super().__init__(features.pretrained_cfg)
        self.encoder = features
        deepest, *finer = reversed(self.encoder.feature_info.channels())
        self.head = nn.Sequential(conv_block(deepest, widths[0], 1), conv_block(widths[0], widths[0], 3))
        self.stages = refinements(widths, finer, dropout)
        self.classifier = nn.Conv2d(widths[-1], class_count, 3, padding=1)

    def predict(self, normalised: torch.Tensor) -> Prediction:
        *finer, deepest = self.encoder(normalised)
        features = self.head(deepest)
        for stage, fine in zip(self.stages, reversed(finer), strict=True):
            features = stage(features, fine)
        return Prediction(self.classifier(features))


def refinements(widths: Sequence[int], fine_channels: Sequence[int], dropout: float) -> nn.ModuleList:
    """A stage for each width after the first, from coarse to fine."""
    pairs = zip(pairwise(widths), fine_channels, strict=True)
    return nn.ModuleList(Refinement(coarse, fine, width, dropout) for (coarse, width), fine in pairs)
