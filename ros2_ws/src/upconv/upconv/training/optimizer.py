"""The optimizers, behind one step: by default Muon for dense convolutions and AdamW for the rest."""

from typing import Any

import torch
from torch import nn

from upconv.training.config import Config

WARM_UP_SHARE = 0.03
_MOST_MUON_WEIGHTS = 3_000_000  # orthogonalising a larger kernel takes a CPU longer than the step itself


class Optimizer:
    def __init__(self, network: nn.Module, config: Config) -> None:
        self._kernels = [
            layer.weight
            for layer in network.modules()
            if config.optimizer == "muon" and isinstance(layer, nn.Conv2d) and layer.groups == 1
            if min(layer.weight.shape[:2]) >= 16 and layer.weight.numel() <= _MOST_MUON_WEIGHTS
        ]
        # torch's Muon takes only matrices, so it gets views that share the channels-last kernels' memory.
        self._matrices = [kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in self._kernels]
        dense = set(self._kernels)
        rest, decay = [p for p in network.parameters() if p not in dense], config.weight_decay
        self._parts: dict[str, Any] = {}
        if self._kernels:
            self._parts["muon"] = torch.optim.Muon(self._matrices, weight_decay=decay, adjust_lr_fn="match_rms_adamw")
        if config.optimizer == "sgd":
            self._parts["sgd"] = torch.optim.SGD(rest, momentum=config.momentum, weight_decay=decay)
        else:
            betas, decay = (config.momentum, 0.999), 0 if self._kernels else decay
            self._parts["adam"] = torch.optim.AdamW(rest, betas=betas, weight_decay=decay, fused=True)

    def step(self, learning_rate: float) -> None:
        for matrix, kernel in zip(self._matrices, self._kernels, strict=True):
            matrix.grad = None if kernel.grad is None else kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for part in self._parts.values():
            part.param_groups[0]["lr"] = learning_rate
            part.step()

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts.items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in self._parts.items():
            part.load_state_dict(state[name])


def learning_rate(config: Config, step: int) -> float:
    """A short warm-up, then a polynomial down to the final rate."""
    warm_up = min(1, (step + 1) / (WARM_UP_SHARE * config.steps))
    decay = (1 - step / config.steps) ** config.decay_power
    return config.learning_rate * warm_up * (config.final_rate_share + (1 - config.final_rate_share) * decay)
