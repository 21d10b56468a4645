"""Train the speech node's small networks and write their weights."""

from pathlib import Path

import numpy as np
import scenes
import torch
import typer
from torch import nn
from torch.nn import functional

from speech_node import network
from speech_node.features import BANDS
from speech_node.network import DILATIONS, LOOKAHEAD_STEPS, OUTPUTS

BATCH = 24


class Trainee(nn.Module):
    """`speech_node.network.Stack` with batch normalisation, on (steps, batch, features) inputs."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.first = nn.Linear(4 * BANDS, width)
        self.blocks = nn.ModuleList(nn.Linear(3 * width, width, bias=False) for _ in DILATIONS)
        self.norms = nn.ModuleList(nn.BatchNorm1d(width, momentum=0.02) for _ in DILATIONS)
        self.last = nn.Linear(width, outputs)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden = self.first(inputs)
        for block, norm, dilation in zip(self.blocks, self.norms, DILATIONS, strict=True):
            span = functional.pad(hidden, (0, 0, 0, 0, 2 * dilation, 0))
            taps = torch.cat([span[: len(hidden)], span[dilation:-dilation], hidden], dim=-1)
            hidden = hidden + norm(block(taps).flatten(0, 1)).relu().view_as(hidden)
        return self.last(hidden)

    @torch.no_grad()
    def save(self, path: Path) -> None:
        layers = [(self.first.weight, self.first.bias)]
        for block, norm in zip(self.blocks, self.norms, strict=True):
            scale = norm.weight / (norm.running_var + norm.eps).sqrt()
            layers.append((block.weight * scale[:, None], norm.bias - norm.running_mean * scale))
        arrays = {"version": np.array(network.FORMAT_VERSION)}
        for index, (weight, bias) in enumerate([*layers, (self.last.weight, self.last.bias)]):
            arrays |= {f"weight{index}": weight.T.half().contiguous().numpy(), f"bias{index}": bias.detach().numpy()}
        np.savez_compressed(path, **arrays)


def phone_losses(outputs: torch.Tensor, gains: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """The losses for phones, gains and "stop"."""
    phone_logits, gain_logits, stop_logits = outputs.float().split(OUTPUTS, dim=-1)
    late, early = slice(LOOKAHEAD_STEPS, None), slice(-LOOKAHEAD_STEPS)
    phones, stops, _ = labels.unbind(-1)
    phone = functional.cross_entropy(phone_logits[late].flatten(0, 1), phones[early].flatten(), label_smoothing=0.02)
    gain = functional.mse_loss(gain_logits[late].sigmoid(), gains[early])
    weights = (stops != scenes.UNSCORED) + 2.0 * (stops == 1)
    stop = functional.binary_cross_entropy_with_logits(stop_logits[..., 0], (stops == 1).float(), weights)
    return torch.stack([phone, 8 * gain, 2 * stop])


def talk_losses(outputs: torch.Tensor, _gains: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Missing the talk in a "stop", and taking noise for talk, cost more than missing other talk."""
    _, stops, talk = labels.unbind(-1)
    weights = 3.0 * (talk == 0) + (talk == 1) * (1 + 4.0 * (stops == 1))
    return functional.binary_cross_entropy_with_logits(outputs.float()[..., 0], (talk == 1).float(), weights)[None]


def main(work: Path, data: Path, talk: bool = False, out: Path | None = None, seed: int = 0) -> None:
    """Train the phone network, or the talk detector, on WORK's training set and DATA/speech's training speakers."""
    torch.manual_seed(seed)
    source = scenes.Scenes(work, data, np.random.default_rng(seed), mostly_noise=talk)
    if talk:
        model, losses, steps, out = Trainee(48, 1), talk_losses, 2400, out or network.TALK_WEIGHTS
    else:
        model, losses, steps, out = Trainee(128, sum(OUTPUTS)), phone_losses, 6000, out or network.WEIGHTS
    others = [value for name, value in model.named_parameters() if not name.startswith("blocks")]
    optimisers = [
        torch.optim.Muon(model.blocks.parameters(), lr=0.012, weight_decay=0.03),
        torch.optim.AdamW(others, lr=0.003),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 50, 1, 1.6 * (1 - step / steps)))
        for optimiser in optimisers
    ]
    recent = torch.zeros(1)
    for step in range(1, steps + 1):
        inputs, gains, labels = map(torch.from_numpy, source.batch(BATCH))
        with torch.autocast("cpu", torch.bfloat16):
            outputs = model(inputs)
        terms = losses(outputs, gains, labels)
        model.zero_grad()
        terms.sum().backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        recent = recent + terms.detach() / 200
        if step % 200 == 0 or step == steps:
            print(f"step {step}: losses {recent.numpy().round(3)}", flush=True)
            recent.zero_()
            model.save(out)


if __name__ == "__main__":
    typer.run(main)
