"""A run's curves and sample pictures, for TensorBoard."""

import threading
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from upconv.overlay import overlay
from upconv.training.batches import Crop

_SAMPLES = 4


def _unless_tensorboards(failure: threading.ExceptHookArgs) -> None:
    """Its writer's thread hands an error, such as a full disk, to the training's thread, which reports it."""
    if not type(failure.thread).__module__.startswith("tensorboard"):
        _usual_hook(failure)


_usual_hook, threading.excepthook = threading.excepthook, _unless_tensorboards


class Board:
    def __init__(self, folder: Path, classes: tuple[str, ...], membership: np.ndarray, first_step: int) -> None:
        self._writer = SummaryWriter(str(folder), purge_step=first_step + 1)  # hides what a killed run wrote past it
        self._classes = classes
        self._a_class_of_each_set = np.full(256, 255, np.uint8)
        self._a_class_of_each_set[: len(membership)] = membership.argmax(1)

    def add_figures(self, step: int, figures: dict[str, float]) -> None:
        for name, value in figures.items():
            self._writer.add_scalar(name, value, step)

    def add_samples(self, step: int, batch: Crop, scores: torch.Tensor) -> None:
        """Some crops with their labels, over the same crops with the network's."""
        columns = []
        for index in range(0, len(batch.rgb), -(-len(batch.rgb) // _SAMPLES)):
            rgb, predicted = batch.rgb[index], scores[index].argmax(0).byte().cpu().numpy()
            predicted = cv2.resize(predicted, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            truth = self._a_class_of_each_set[batch.targets[index]]
            columns.append(np.vstack([overlay(rgb, labels, self._classes) for labels in (truth, predicted)]))
        self._writer.add_image("labels over predictions", np.hstack(columns), step, dataformats="HWC")
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()
