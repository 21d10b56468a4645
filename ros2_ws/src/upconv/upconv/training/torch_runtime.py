"""A checkpoint, run by torch with the outputs of the model that it would export."""

from pathlib import Path

import numpy as np
import torch

from upconv.errors import ModelError
from upconv.inference.model_file import METADATA_KEY
from upconv.networks.base import Network
from upconv.training.checkpoint import Checkpoint


class Outputs(torch.nn.Module):
    """Probabilities and, from a network that estimates it, metres per pixel."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, rgb: torch.Tensor) -> tuple[torch.Tensor, ...]:
        scores, log_depth = self.network(rgb)
        return (scores.softmax(1),) if log_depth is None else (scores.softmax(1), log_depth.exp())


class TorchRuntime:
    def __init__(self, path: Path, threads: int | None, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise ModelError("device 'cuda' is not available: torch found no NVIDIA GPU")
        if threads:
            torch.set_num_threads(threads)
        checkpoint = Checkpoint.load(path)
        self._model, self._info, self._device = Outputs(checkpoint.network()).to(device), checkpoint.config.info, device

    def metadata(self, key: str) -> str:
        return self._info.to_json() if key == METADATA_KEY else ""

    @torch.no_grad()
    def __call__(self, batch: np.ndarray) -> list[np.ndarray]:
        return [output.contiguous().cpu().numpy() for output in self._model(torch.tensor(batch, device=self._device))]
