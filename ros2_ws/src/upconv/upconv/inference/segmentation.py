"""The result for one picture: coarse probabilities, enlarged to the picture's size only when asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from upconv.errors import ModelError
from upconv.inference import enlarge
from upconv.taxonomy import ids_within


@dataclass(frozen=True, eq=False)
class Window:
    """A part of the picture that has probabilities of its own, on a finer grid."""

    corners: np.ndarray
    """[[left, top], [right, bottom]], as shares of the picture's width and height."""
    coarse: np.ndarray


@dataclass(frozen=True, eq=False)
class Segmentation:
    classes: tuple[str, ...]
    """Names, by id."""
    coarse: np.ndarray
    """Classes×h×w float32 probabilities on the network's grid, which covers the picture. `window` overrides it."""
    size: tuple[int, int]
    """The picture's width and height."""
    coarse_metres_per_pixel: np.ndarray | None = None
    """h×w float32, from a model that gives depth: depth over the focal length in the picture's own pixels."""
    window: Window | None = None

    @cached_property
    def labels(self) -> np.ndarray:
        """H×W uint8: the id of each pixel's most probable class."""
        return self._enlarged(enlarge.labels)

    @cached_property
    def confidence(self) -> np.ndarray:
        """H×W float32: the probability of each pixel's label."""
        return self._enlarged(enlarge.confidence)

    def probability(self, name: str) -> np.ndarray:
        """H×W float32, for a class or a merge of classes such as "arms". "road" includes the ego lane."""
        if not (ids := ids_within(name, self.classes)):
            raise ModelError(f"this model has no class '{name}': choose from {', '.join(self.classes)}")
        return self._enlarged(lambda coarse, size: cv2.resize(np.minimum(coarse[ids].sum(0), 1), size))

    def merged(self, ids_by_name: Mapping[str, np.ndarray]) -> "Segmentation":
        """With other classes, each having the summed probability of some of these."""

        def summed(coarse: np.ndarray) -> np.ndarray:
            return np.stack([coarse[ids].sum(0) for ids in ids_by_name.values()])

        window = self.window and replace(self.window, coarse=summed(self.window.coarse))
        return replace(self, classes=tuple(ids_by_name), coarse=summed(self.coarse), window=window)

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

    def _enlarged(self, to_size: Callable[[np.ndarray, tuple[int, int]], np.ndarray]) -> np.ndarray:
        pixels = to_size(self.coarse, self.size)
        if self.window:
            (left, top), (right, bottom) = np.rint(self.window.corners * self.size).astype(int).tolist()
            if left < right and top < bottom:
                pixels[top:bottom, left:right] = to_size(self.window.coarse, (right - left, bottom - top))
        return pixels
