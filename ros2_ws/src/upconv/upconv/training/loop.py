"""The training loop: on the CPU, on a GPU where torch finds one, or in every process that torchrun starts."""

import copy
import logging
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import fmean

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from upconv.errors import ConfigError
from upconv.networks.base import Prediction
from upconv.progress import track
from upconv.training.batches import Batches, Crop
from upconv.training.board import Board
from upconv.training.checkpoint import Checkpoint
from upconv.training.config import Config
from upconv.training.loss import depth_loss, set_loss, side_loss
from upconv.training.optimizer import Optimizer, learning_rate
from upconv.training.starting import adopt, open_trained, prepare_layers

CHECKPOINT_NAME = "checkpoint.pt"
SAVE_EVERY_STEPS = 200
PLOT_EVERY_STEPS = 20
AVERAGED_SHARE = 0.03

_log = logging.getLogger(__name__)


def train(config: Config, data: Path, out: Path, start_from: str | Path | None = None) -> Path:
    """Train to the config's last step, going on from the checkpoint in `out` if there is one. Returns its path."""
    path = out / CHECKPOINT_NAME
    resumed = Checkpoint.load(path) if path.exists() else None
    if resumed and resumed.config != config:
        raise ConfigError(f"{out}: holds a run with another config; give this one its own --out")
    if resumed and resumed.step == config.steps:
        return path
    run = _Run(config, resumed, start_from)
    batches, accelerator = Batches(config, data), run.accelerator
    membership = torch.from_numpy(batches.sets.membership()).float().to(accelerator.device)
    with ExitStack() as stack:
        if accelerator.is_main_process:
            board = stack.enter_context(closing(Board(out, config.info.classes, batches.sets.membership(), run.step)))
        steps, history = range(run.step, config.steps), defaultdict(list)
        for step in track(steps, "Training") if accelerator.is_main_process else steps:
            started_s = time.process_time()
            batch = batches.batch(step, accelerator.process_index, accelerator.num_processes)
            prediction, losses = run.learn(batch, membership)
            run.cpu_s += time.process_time() - started_s
            if not accelerator.is_main_process:
                continue
            for name, value in losses.items():
                history[name].append(value)
            if run.step % PLOT_EVERY_STEPS == 0 or run.step == config.steps:
                means = {f"loss/{name}": fmean(values[-PLOT_EVERY_STEPS:]) for name, values in history.items()}
                board.add_figures(run.step, means | {"learning_rate": learning_rate(config, step)})
            if run.step % SAVE_EVERY_STEPS == 0 or run.step == config.steps:
                run.checkpoint().save(path)
                board.add_samples(run.step, batch, prediction.scores)
                loss = fmean(history["total"][-SAVE_EVERY_STEPS:])
                _log.info("Step %d of %d: loss %.3f, %.1f CPU minutes", run.step, config.steps, loss, run.cpu_s / 60)
    accelerator.wait_for_everyone()
    return path


class _Run:
    """The network, its optimizer, and the running mean of its weights."""

    def __init__(self, config: Config, resumed: Checkpoint | None, start_from: str | Path | None) -> None:
        sharing = DistributedDataParallelKwargs(find_unused_parameters=True)  # later stages, or a deeper encoder's
        self.accelerator = Accelerator(cpu=not torch.cuda.is_available(), kwargs_handlers=[sharing])
        if config.batch_size < self.accelerator.num_processes:
            raise ConfigError(f"batch_size must be at least {self.accelerator.num_processes}, one for each process")
        torch.manual_seed(config.seed)
        self._config = config
        self._network = config.build_network(pretrained=config.network.pretrained and not (resumed or start_from))
        if resumed:
            self._network.load_state_dict(resumed.weights)
        elif start_from:
            adopt(self._network, config, open_trained(start_from))
        prepare_layers(self._network, config)
        self._shared = self.accelerator.prepare(self._network)
        self._optimizer, self._weights = Optimizer(self._network, config), self._network.state_dict()
        self._averaged = copy.deepcopy(self._weights)
        self.step, self.cpu_s = 0, 0.0
        if resumed:
            self._optimizer.load_state_dict(resumed.optimizer)
            self._averaged = {name: mean.to(self.accelerator.device) for name, mean in resumed.averaged_weights.items()}
            self.step, self.cpu_s = resumed.step, resumed.cpu_s
            _log.info("Resuming at step %d of %d", self.step, config.steps)

    def learn(self, batch: Crop, membership: torch.Tensor) -> tuple[Prediction, dict[str, float]]:
        config, device = self._config, self.accelerator.device
        torch.manual_seed(config.seed + self.step + 2**32 * self.accelerator.process_index)
        if config.staged:
            self._network.active_stages = min(self._network.design.stages, self._stage())
        with torch.autocast(device.type, torch.bfloat16, enabled=config.bfloat16):
            prediction = self._shared(torch.from_numpy(batch.rgb).to(device))
        targets = torch.from_numpy(batch.targets).to(device)
        losses = {"classes": set_loss(prediction.scores, targets, membership, config.overlap_weight)}
        if config.side_weight:
            losses["sides"] = config.side_weight * side_loss(prediction.scores, config.info.classes)
        if prediction.log_metres_per_pixel is not None:
            known = torch.from_numpy(batch.log_metres_per_pixel).to(device)
            losses["depth"] = config.depth_weight * depth_loss(prediction.log_metres_per_pixel, known)
        losses["total"] = total = torch.stack(list(losses.values())).sum()
        if not total.isfinite():
            raise ConfigError(f"training diverged at step {self.step}; lower learning_rate")
        self._network.zero_grad()
        self.accelerator.backward(total)
        self._optimizer.step(learning_rate(config, self.step))
        for name, latest in self._weights.items():
            if latest.is_floating_point():
                self._averaged[name].lerp_(latest, 1 / max(1, AVERAGED_SHARE * self.step))
        self.step += 1
        return prediction, {name: value.item() for name, value in losses.items()}

    def checkpoint(self) -> Checkpoint:
        optimizer = self._optimizer.state_dict()
        return Checkpoint(self._config, self.step, self._weights, self._averaged, optimizer, self.cpu_s)

    def _stage(self) -> int:
        """Each refinement joins after an equal share of the steps."""
        return int(1 + self._network.design.stages * self.step // self._config.steps)
