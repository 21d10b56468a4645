"""From a checkpoint to the one ONNX file that Segmenter opens."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch

from upconv.errors import ModelError
from upconv.files import atomic
from upconv.inference.model_file import SIZE_STEP, ModelInfo
from upconv.inference.runtimes import OpenVino
from upconv.networks.base import Network
from upconv.training import onnx_file
from upconv.training.checkpoint import Checkpoint
from upconv.training.starting import adopt, open_trained
from upconv.training.torch_runtime import Outputs

TOLERANCE = 0.05  # of any probability, or share of any depth; float16 weights move the worst by about 0.01


def export(checkpoint_path: Path, out: Path, average_with: Sequence[str] = ()) -> float:
    """Write the model if it agrees with torch. Returns the largest difference in any output."""
    check_model_name(out)
    checkpoint = Checkpoint.load(checkpoint_path)
    model = Outputs(_averaged(checkpoint, average_with)).eval()
    with atomic(out) as partial:
        onnx_file.write(model, checkpoint.config, partial)
        difference = _largest_difference(model, checkpoint.config.info, partial)
        if not difference <= TOLERANCE:
            raise ModelError(f"{out}: not written, because it differs from torch by {difference:.2g}")
    return difference


def check_model_name(out: Path) -> None:
    if out.suffix.lower() != ".onnx":
        raise ModelError(f"{out}: a model's name must end in .onnx")


def _averaged(checkpoint: Checkpoint, others: Sequence[str]) -> Network:
    network = checkpoint.network()
    for count, other in enumerate(map(open_trained, others), 2):
        if other.config.info.classes != checkpoint.config.info.classes:
            raise ModelError(f"{other.path}: has other classes, so its weights cannot be averaged in")
        adopt(twin := checkpoint.network(), checkpoint.config, other)
        for mean, weight in zip(network.state_dict().values(), twin.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(weight, 1 / count)
    return network


@torch.no_grad()
def _largest_difference(model: Outputs, info: ModelInfo, path: Path) -> float:
    """In float32, on blotchy pictures of the input size and of another shape."""
    runtime = OpenVino(path, threads=1, INFERENCE_PRECISION_HINT="f32")
    blotches = np.random.default_rng(0).integers(0, 256, (12, 12, 3), np.uint8)
    differences = []
    for size in (info.input_size, (3 * SIZE_STEP, 5 * SIZE_STEP)):
        batch = cv2.resize(blotches, size)[None]
        probabilities, *depths = zip((x.numpy() for x in model(torch.from_numpy(batch))), runtime(batch), strict=True)
        differences += [np.abs(np.subtract(*probabilities)).max(), *(np.abs(np.divide(*d) - 1).max() for d in depths)]
    return float(np.max(differences))
