"""The training loop."""

import copy
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from upconv.errors import ConfigError, ModelError
from upconv.progress import track
from upconv.training.batches import Batches
from upconv.training.checkpoint import Checkpoint, build_network
from upconv.training.config import Config
from upconv.training.loss import set_loss, side_loss
from upconv.training.optimizer import Optimizer

CHECKPOINT_NAME = "checkpoint.pt"
SAVE_EVERY_STEPS = 200
WARM_UP_SHARE = 0.03
AVERAGED_SHARE = 0.03

_log = logging.getLogger(__name__)


def train(config: Config, data: Path, out: Path, start_from: Path | None = None) -> Path:
    """Train to the config's last step, going on from the checkpoint in `out` if there is one. Returns its path."""
    path = out / CHECKPOINT_NAME
    resumed = Checkpoint.load(path) if path.exists() else None
    if resumed and resumed.config != config:
        raise ConfigError(f"{out}: holds a run with another config; give this one its own --out")
    torch.manual_seed(config.seed)
    network = build_network(config, pretrained=config.network.pretrained and not (resumed or start_from))
    if start_from and not resumed:
        _adopt_weights(network, config, start_from)
    _prepare_layers(network, config)
    optimizer, weights = Optimizer(network, config.weight_decay), network.state_dict()
    averaged = resumed.averaged_weights if resumed else copy.deepcopy(weights)
    if resumed:
        network.load_state_dict(resumed.weights)
        optimizer.load_state_dict(resumed.optimizer)
        _log.info("Resuming at step %d of %d", resumed.step, config.steps)

    batches = Batches(config, data)
    membership = torch.from_numpy(batches.membership).float()
    averaged_pairs = [(averaged[name], latest) for name, latest in weights.items() if latest.is_floating_point()]
    losses, since = [], time.monotonic()
    for step in track(range(resumed.step if resumed else 0, config.steps), "Training"):
        torch.manual_seed(config.seed + step)
        rgb, targets = map(torch.from_numpy, batches.batch(step))
        with torch.autocast("cpu", torch.bfloat16, enabled=config.bfloat16):
            scores = network(rgb)
        loss = set_loss(scores, targets, membership, config.overlap_weight)
        if config.side_weight:
            loss = loss + config.side_weight * side_loss(scores, config.info.classes)
        if not loss.isfinite():
            raise ConfigError(f"training diverged at step {step}; lower learning_rate")
        network.zero_grad()
        loss.backward()
        optimizer.step(learning_rate(config, step))
        for mean, latest in averaged_pairs:
            mean.lerp_(latest, 1 / max(1, AVERAGED_SHARE * step))
        losses.append(loss.item())
        if (done := step + 1) % SAVE_EVERY_STEPS == 0 or done == config.steps:
            Checkpoint(config, done, weights, averaged, optimizer.state_dict()).save(path)
            rate = len(losses) * config.batch_size / (time.monotonic() - since)
            _log.info("Step %d of %d: loss %.3f, %.0f crops/s", done, config.steps, sum(losses) / len(losses), rate)
            losses, since = [], time.monotonic()
    return path


def learning_rate(config: Config, step: int) -> float:
    """A short warm-up, then a straight line down to the final rate."""
    warm_up = min(1, (step + 1) / (WARM_UP_SHARE * config.steps))
    return config.learning_rate * warm_up * (1 - (1 - config.final_rate_share) * step / config.steps)


def _adopt_weights(network: torch.nn.Module, config: Config, path: Path) -> None:
    """Take an earlier run's weights; all but its classifier's, if it had other classes."""
    earlier = Checkpoint.load(path)
    theirs, ours = earlier.config.network, config.network
    if (theirs.encoder, theirs.widths) != (ours.encoder, ours.widths):
        raise ModelError(f"{path}: has encoder {theirs.encoder} and widths {list(theirs.widths)}, unlike the config")
    weights = earlier.averaged_weights
    if earlier.config.info.classes != config.info.classes:
        weights = weights | network.classifier.state_dict(prefix="classifier.")
    network.load_state_dict(weights)


def _prepare_layers(network: torch.nn.Module, config: Config) -> None:
    layers = dict(network.named_modules())
    for name in config.frozen:
        if name not in layers:
            raise ConfigError(f"frozen: the network has no layer '{name}'")
        layers[name].requires_grad_(False)
    for layer in layers.values():
        # oneDNN has no quick bfloat16 gradient for strided depthwise convolutions: float32 is 20 times faster.
        if isinstance(layer, torch.nn.Conv2d) and layer.groups > 1 and max(layer.stride) > 1:
            layer.forward = partial(_in_float32, layer.forward)


def _in_float32(forward: Callable[[torch.Tensor], torch.Tensor], features: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cpu", enabled=False):
        return forward(features.float()).to(features.dtype)
