"""Scores from counts of pixels over a whole dataset."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

import cv2
import numpy as np

from upconv.errors import ModelError
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import BACKGROUND, UNLABELLED, compatible_ids, mirrored

_CONFIDENCE_BINS = 10


class PixelCounts:
    """Gathers a confusion matrix in a dataset's labels, merging a model's finer classes into them."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = tuple(labels)
        self.confusion = np.zeros((len(labels), len(labels) + 1), np.int64)
        """True label × predicted label; the last column is for classes that the dataset does not have."""
        self._excess_confidence = np.zeros(_CONFIDENCE_BINS)
        self._foreground_count = 0

    def add(self, result: Segmentation, truth: np.ndarray) -> np.ndarray:
        """Count a frame. Returns the prediction in the ids of the confusion matrix's columns."""
        label_of = _label_of_each(result.classes, self.labels)
        predicted = cv2.LUT(result.labels, label_of)
        rows, columns = self.confusion.shape
        pairs = truth.astype(np.uint16) * np.uint16(columns) + predicted
        self.confusion += np.bincount(pairs.ravel(), minlength=rows * columns)[: rows * columns].reshape(rows, columns)
        self._add_confidence(result, label_of[: len(result.classes)], truth)
        return predicted

    def has_foreground(self) -> bool:
        return any(row.any() for name, row in zip(self.labels, self.confusion, strict=True) if name != BACKGROUND)

    def merged(self, labels: Sequence[str]) -> "PixelCounts":
        """The same pixels in coarser labels, without their confidence."""
        merged, into = PixelCounts(labels), _label_of_each(self.labels, tuple(labels))[: len(self.labels)]
        np.add.at(merged.confusion, np.ix_(into, np.append(into, len(labels))), self.confusion)
        return merged

    def scores(self, background_in_means: bool = True) -> dict[str, Any]:
        """Every figure, in percent."""

        def mean(by_label: dict[str, float], background: bool = background_in_means) -> float | None:
            values = [value for name, value in by_label.items() if background or name != BACKGROUND]
            return fmean(values) if values else None

        hits, true, predicted = self._totals()
        iou = self.iou()
        rates = {
            "precision": self._percent(hits, predicted),
            "recall": self._percent(hits, true),
            "fpr": self._percent(predicted - hits, true.sum() - true),
            "fnr": self._percent(true - hits, true),
        }
        return {
            "mean_iou": mean(iou),
            "mean_iou_with_background": mean(iou, background=True),
            "mean_iou_without_background": mean(iou, background=False),
            "pixel_accuracy": self.pixel_accuracy(),
            **{f"mean_{name}": mean(by_label) for name, by_label in rates.items()},
            "side_accuracy": self.side_accuracy(),
            "calibration_error": self.calibration_error(),
            "iou": iou,
            **rates,
        }

    def iou(self) -> dict[str, float]:
        """Percent, for each label that is in the truth or was predicted."""
        hits, true, predicted = self._totals()
        return self._percent(hits, true + predicted - hits)

    def pixel_accuracy(self) -> float:
        return 100 * self.confusion.trace() / self.confusion.sum()

    def side_accuracy(self) -> float | None:
        """Of the limb pixels given the right part, the percent also given the right side."""
        twins = [
            (i, self.labels.index(mirrored(name)))
            for i, name in enumerate(self.labels)
            if mirrored(name) in self.labels
        ]
        right = sum(self.confusion[i, i] for i, twin in twins if twin != i)
        swapped = sum(self.confusion[i, twin] for i, twin in twins if twin != i)
        return 100 * right / (right + swapped) if right + swapped else None

    def calibration_error(self) -> float | None:
        """The expected gap, in percent, between confidence and accuracy over pixels not called background."""
        if not self._foreground_count:
            return None
        return 100 * np.abs(self._excess_confidence).sum() / self._foreground_count

    def _totals(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each label: the pixels rightly given it, that have it, and that were given it."""
        return self.confusion.diagonal(), self.confusion.sum(1), self.confusion.sum(0)[:-1]

    def _percent(self, parts: np.ndarray, wholes: np.ndarray) -> dict[str, float]:
        return {name: 100 * part / whole for name, part, whole in zip(self.labels, parts, wholes, strict=True) if whole}

    def _add_confidence(self, result: Segmentation, label_of: np.ndarray, truth: np.ndarray) -> None:
        """A label that stands for several classes has the sum of their probabilities."""
        if len(used := np.unique(label_of)) < len(label_of):
            result, label_of = result.merged({str(label): label_of == label for label in used}), used
        predicted = label_of.take(result.labels)
        counted = truth != UNLABELLED
        if BACKGROUND in self.labels:
            counted &= predicted != self.labels.index(BACKGROUND)
        confidence, right = result.confidence[counted], (predicted == truth)[counted]
        bins = np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(np.uint8)
        self._excess_confidence += np.bincount(bins, confidence - right, _CONFIDENCE_BINS)
        self._foreground_count += len(bins)


@lru_cache(8)
def _label_of_each(classes: tuple[str, ...], labels: tuple[str, ...]) -> np.ndarray:
    """A table of 256 from class ids to label ids."""
    label_ids = np.full(256, none := len(labels), np.uint8)
    for index, ids in enumerate(compatible_ids(labels, classes)):
        if not ids or (label_ids[ids] != none).any():
            raise ModelError(f"the model's classes ({', '.join(classes)}) cannot tell '{labels[index]}'")
        label_ids[ids] = index
    return label_ids
