"""Checkpoints: tensors and plain values only, so that opening one runs no code."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch

from upconv.errors import ModelError
from upconv.files import atomic
from upconv.networks.base import Network
from upconv.training.config import Config

FORMAT_VERSION = 2
_DAMAGE = (pickle.UnpicklingError, AttributeError, EOFError, LookupError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    step: int
    weights: dict[str, torch.Tensor]
    averaged_weights: dict[str, torch.Tensor]
    """A running mean over the last steps: what is exported."""
    optimizer: dict[str, Any]
    cpu_s: float = 0.0
    """The processor time that the steps have taken, in the main process."""

    def save(self, path: Path) -> None:
        with atomic(path) as partial, partial.open("wb") as file:
            try:
                torch.save({**vars(self), "config": self.config.model_dump(), "format_version": FORMAT_VERSION}, file)
            except RuntimeError as error:  # on a full disk, torch's clean-up fails too and hides the cause
                raise error.__context__ or error from None

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            fields = torch.load(path, map_location="cpu", weights_only=True)
            if (version := fields.pop("format_version")) > FORMAT_VERSION:
                raise ModelError(f"{path}: has format {version}; upgrade upconv to open it")
            return cls(**{**fields, "config": Config.model_validate(fields["config"])})
        except _DAMAGE as error:
            raise ModelError(f"{path}: is not a checkpoint of `upconv train`") from error

    def network(self) -> Network:
        """With the averaged weights, ready to infer."""
        network = self.config.build_network()
        network.load_state_dict(self.averaged_weights)
        return network.eval()
