"""Train the speech node's small network and write its weights."""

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

WIDTH = 132
BATCH = 24


class Trainee(nn.Module):
    """`speech_node.network.Network` with batch normalisation, on (steps, batch, features) inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(4 * BANDS, WIDTH)
        self.blocks = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH, bias=False) for _ in DILATIONS)
        self.norms = nn.ModuleList(nn.BatchNorm1d(WIDTH, momentum=0.02) for _ in DILATIONS)
        self.last = nn.Linear(WIDTH, sum(OUTPUTS))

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


def losses(outputs: torch.Tensor, gains: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """The losses for phones, gains and "stop"."""
    phone_logits, gain_logits, stop_logits = outputs.float().split(OUTPUTS, dim=-1)
    late, early = slice(LOOKAHEAD_STEPS, None), slice(-LOOKAHEAD_STEPS)
    phones, stops = labels.unbind(-1)
    phone = functional.cross_entropy(phone_logits[late].flatten(0, 1), phones[early].flatten(), label_smoothing=0.02)
    gain = functional.mse_loss(gain_logits[late].sigmoid(), gains[early])
    weights = (stops != scenes.UNSCORED) + 2.0 * (stops == 1)
    stop = functional.binary_cross_entropy_with_logits(stop_logits[..., 0], (stops == 1).float(), weights)
    return torch.stack([phone, 8 * gain, 2 * stop])


def main(work: Path, data: Path, out: Path = network.WEIGHTS, steps: int = 6000, seed: int = 0) -> None:
    """Train on WORK's synthetic training set and on the training speakers of DATA/speech."""
    torch.manual_seed(seed)
    source = scenes.Scenes(work, data, np.random.default_rng(seed))
    model = Trainee()
    others = [value for name, value in model.named_parameters() if not name.startswith("blocks")]
    optimisers = [
        torch.optim.Muon(model.blocks.parameters(), lr=0.012, weight_decay=0.03),
        torch.optim.AdamW(others, lr=0.003),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 50, 1, 1.6 * (1 - step / steps)))
        for optimiser in optimisers
    ]
    recent = torch.zeros(3)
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
        recent += terms.detach() / 200
        if step % 200 == 0:
            print(f"step {step}: phone, gain and stop losses {recent.numpy().round(3)}", flush=True)
            recent.zero_()
    model.save(out)


if __name__ == "__main__":
    typer.run(main)
