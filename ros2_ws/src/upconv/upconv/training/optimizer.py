"""Muon for dense convolutions and AdamW for the rest, behind one step."""

from typing import Any

import torch
from torch import nn


class Optimizer:
    def __init__(self, network: nn.Module, weight_decay: float) -> None:
        self._kernels = [
            layer.weight
            for layer in network.modules()
            if isinstance(layer, nn.Conv2d) and layer.groups == 1 and min(layer.weight.shape[:2]) >= 16
        ]
        # torch's Muon takes only matrices, so it gets views that share the channels-last kernels' memory.
        self._matrices = [kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in self._kernels]
        dense = set(self._kernels)
        self._parts = {
            "muon": torch.optim.Muon(self._matrices, weight_decay=weight_decay, adjust_lr_fn="match_rms_adamw"),
            "adam": torch.optim.AdamW([p for p in network.parameters() if p not in dense], weight_decay=0, fused=True),
        }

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
