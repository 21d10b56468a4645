"""Scores from counts of pixels over a whole dataset."""

from collections.abc import Sequence

import numpy as np

from upconv.errors import ModelError
from upconv.segmentation import Segmentation
from upconv.taxonomy import BACKGROUND, UNLABELLED, compatible_ids, mirrored

_CONFIDENCE_BINS = 10


class PixelCounts:
    """Gathers a confusion matrix in a dataset's labels, merging a model's finer classes into them."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self.confusion = np.zeros((len(labels), len(labels) + 1), np.int64)
        """True label × predicted label; the last column is for classes that the dataset does not have."""
        self._excess_confidence = np.zeros(_CONFIDENCE_BINS)
        self._foreground_count = 0

    def add(self, result: Segmentation, truth: np.ndarray) -> None:
        known = truth != UNLABELLED
        true, ids = truth[known].astype(int), result.labels[known]
        predicted = self._label_of_each(result.classes)[ids]
        pairs = np.ravel_multi_index((true, predicted), self.confusion.shape)
        self.confusion += np.bincount(pairs, minlength=self.confusion.size).reshape(self.confusion.shape)
        if set(result.classes) == set(self._labels):  # confidence is that of a class, not of a merge
            foreground = (np.array(result.classes) != BACKGROUND)[ids]
            confidence, right = result.confidence[known][foreground], (predicted == true)[foreground]
            bins = np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)
            self._excess_confidence += np.bincount(bins, confidence - right, _CONFIDENCE_BINS)
            self._foreground_count += len(bins)

    def iou(self) -> dict[str, float]:
        """Percent, for each label that is in the truth or was predicted."""
        hits = self.confusion.diagonal()
        unions = self.confusion.sum(1) + self.confusion.sum(0)[:-1] - hits
        return {name: 100 * hit / union for name, hit, union in zip(self._labels, hits, unions, strict=True) if union}

    def pixel_accuracy(self) -> float:
        return 100 * self.confusion.trace() / self.confusion.sum()

    def side_accuracy(self) -> float | None:
        """Of the limb pixels given the right part, the percent also given the right side."""
        twins = [
            (i, self._labels.index(mirrored(name)))
            for i, name in enumerate(self._labels)
            if mirrored(name) in self._labels
        ]
        right = sum(self.confusion[i, i] for i, twin in twins if twin != i)
        swapped = sum(self.confusion[i, twin] for i, twin in twins if twin != i)
        return 100 * right / (right + swapped) if right + swapped else None

    def calibration_error(self) -> float | None:
        """The expected gap, in percent, between confidence and accuracy over pixels not called background."""
        if not self._foreground_count:
            return None
        return 100 * np.abs(self._excess_confidence).sum() / self._foreground_count

    def _label_of_each(self, classes: Sequence[str]) -> np.ndarray:
        label_ids = np.full(len(classes), none := len(self._labels))
        for index, ids in enumerate(compatible_ids(self._labels, classes)):
            if not ids or (label_ids[ids] != none).any():
                raise ModelError(f"the model's classes ({', '.join(classes)}) cannot tell '{self._labels[index]}'")
            label_ids[ids] = index
        return label_ids
