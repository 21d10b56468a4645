"""What every network takes and gives."""

from statistics import fmean
from typing import Any, NamedTuple

import torch
from torch import nn


class Prediction(NamedTuple):
    scores: torch.Tensor
    """N×classes×h×w, on a grid that covers the picture."""
    log_metres_per_pixel: torch.Tensor | None = None
    """N×1×h×w: the logarithm of depth over the focal length in pixels, from a network that estimates depth."""


class Network(nn.Module):
    """Maps N×H×W×3 RGB in 0…255, of any size, to a Prediction."""

    def __init__(self, pretrained_cfg: dict[str, Any]) -> None:
        super().__init__()
        # One mean and spread for all three colours is much quicker, and training takes up the small difference.
        self._mean, self._spread = (255 * fmean(pretrained_cfg[name]) for name in ("mean", "std"))

    def forward(self, rgb: torch.Tensor) -> Prediction:
        return self.predict(((rgb.float() - self._mean) * (1 / self._spread)).permute(0, 3, 1, 2))

    def predict(self, normalised: torch.Tensor) -> Prediction:
        raise NotImplementedError
