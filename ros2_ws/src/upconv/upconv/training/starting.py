"""The network that a run starts with: an earlier model's weights, frozen layers, and quick gradients."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from upconv.errors import ConfigError, ModelError
from upconv.inference.model_file import find_model
from upconv.networks.base import Network
from upconv.training import onnx_file
from upconv.training.checkpoint import Checkpoint
from upconv.training.config import Config


@dataclass(frozen=True)
class Trained:
    path: Path
    config: Config
    weights: dict[str, torch.Tensor]


def open_trained(name_or_path: str | Path) -> Trained:
    """A shipped model, an exported one or a checkpoint."""
    path = find_model(name_or_path)
    if path.suffix.lower() == ".onnx":
        return Trained(path, *onnx_file.read(path))
    checkpoint = Checkpoint.load(path)
    return Trained(path, checkpoint.config, checkpoint.averaged_weights)


def adopt(network: Network, config: Config, earlier: Trained) -> None:
    """Take every weight that does not depend on the classes; where the classes are the same, take all."""
    ours, theirs = network.state_dict(), earlier.weights
    with torch.device("meta"):
        one_more = config.network.build(len(config.info.classes) + 1, pretrained=False).state_dict()
    same_classes = earlier.config.info.classes == config.info.classes
    wanted = [
        name
        for name, value in ours.items()
        if value.is_floating_point() and (same_classes or value.shape == one_more[name].shape)
    ]
    if unfit := [name for name in wanted if name not in theirs or theirs[name].shape != ours[name].shape]:
        settings = earlier.config.network.model_dump_json()
        raise ModelError(f"{earlier.path}: has no fitting '{unfit[0]}'; its network is {settings}")
    network.load_state_dict({name: theirs[name] for name in wanted}, strict=False)


def prepare_layers(network: Network, config: Config) -> None:
    layers = dict(network.named_modules())
    for name in config.frozen:
        if not (named := [layer for path, layer in layers.items() if f".{path}".endswith(f".{name}")]):
            raise ConfigError(f"frozen: the network has no layer '{name}'")
        for layer in named:
            layer.requires_grad_(False)
    for layer in layers.values():
        # oneDNN has no quick bfloat16 gradient for strided depthwise convolutions: float32 is 20 times faster.
        if isinstance(layer, torch.nn.Conv2d) and layer.groups > 1 and max(layer.stride) > 1:
            layer.forward = partial(_in_float32, layer.forward)


def _in_float32(forward: Callable[[torch.Tensor], torch.Tensor], features: torch.Tensor) -> torch.Tensor:
    with torch.autocast(features.device.type, enabled=False):
        return forward(features.float()).to(features.dtype)
