"""The result for one picture: coarse probabilities, enlarged to the picture's size only when asked for."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from upconv.errors import ModelError
from upconv.taxonomy import ids_within


@dataclass(frozen=True, eq=False)
class Segmentation:
    classes: tuple[str, ...]
    """Names, by id."""
    coarse: np.ndarray
    """Classes×h×w float32 probabilities on the network's grid, which covers the whole picture."""
    size: tuple[int, int]
    """The picture's width and height."""
    coarse_metres_per_pixel: np.ndarray | None = None
    """h×w float32, from a model that gives depth: depth over the focal length in the picture's own pixels."""

    @property
    def labels(self) -> np.ndarray:
        """H×W uint8: the id of each pixel's most probable class."""
        return self._winners[0]

    @property
    def confidence(self) -> np.ndarray:
        """H×W float32: the probability of each pixel's label."""
        return self._winners[1]

    def probability(self, name: str) -> np.ndarray:
        """H×W float32, for a class or a merge of classes such as "arms". "road" includes the ego lane."""
        if not (ids := ids_within(name, self.classes)):
            raise ModelError(f"this model has no class '{name}': choose from {', '.join(self.classes)}")
        return cv2.resize(np.minimum(self.coarse[ids].sum(0), 1), self.size)

    @property
    def has_depth(self) -> bool:
        return self.coarse_metres_per_pixel is not None

    def depth_m(self, focal_px: float) -> np.ndarray:
        """H×W float32 along the optical axis, for a camera with this focal length at the picture's own size."""
        if self.coarse_metres_per_pixel is None:
            raise ModelError("this model gives no depth; the scene model does")
        if not 0 < focal_px < np.inf:
            raise ModelError(f"a focal length must be a positive number of pixels, not {focal_px}")
        return cv2.resize(self.coarse_metres_per_pixel * np.float32(focal_px), self.size)

    @cached_property
    def _winners(self) -> tuple[np.ndarray, np.ndarray]:
        best = cv2.resize(self.coarse[0], self.size)
        labels = np.zeros(best.shape, np.uint8)
        # A winner has at least 1/classes of the probability, so each class is enlarged only around cells that do.
        contends = (self.coarse >= 1 / len(self.classes)).view(np.uint8)
        for index in range(1, len(self.classes)):
            window, probability = self._enlarge_box(self.coarse[index], cv2.boundingRect(contends[index]))
            np.copyto(labels[window], index, where=probability > best[window])
            np.maximum(best[window], probability, out=best[window])
        return labels, best

    def _enlarge_box(self, plane: np.ndarray, box: tuple[int, int, int, int]) -> tuple[tuple[slice, slice], np.ndarray]:
        """The pixels that a box of cells bears on, and the piece of cv2.resize(plane, size) that lies there."""
        (width, height), (column, row, columns, rows) = self.size, box
        scale_x, scale_y = width / plane.shape[1], height / plane.shape[0]
        left, right = max(int((column - 0.5) * scale_x), 0), min(int((column + columns + 0.5) * scale_x) + 1, width)
        top, bottom = max(int((row - 0.5) * scale_y), 0), min(int((row + rows + 0.5) * scale_y) + 1, height)
        to_cells = np.array(
            [[1 / scale_x, 0, (left + 0.5) / scale_x - 0.5], [0, 1 / scale_y, (top + 0.5) / scale_y - 0.5]]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        piece = cv2.warpAffine(plane, to_cells, (right - left, bottom - top), None, flags, cv2.BORDER_REPLICATE)
        return np.s_[top:bottom, left:right], piece
