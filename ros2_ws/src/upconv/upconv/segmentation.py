"""The result for one picture: coarse probabilities, enlarged to the picture's size only when asked for."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from upconv import enlarge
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

    @cached_property
    def labels(self) -> np.ndarray:
        """H×W uint8: the id of each pixel's most probable class."""
        return enlarge.labels(self.coarse, self.size)

    @cached_property
    def confidence(self) -> np.ndarray:
        """H×W float32: the probability of each pixel's label."""
        return enlarge.confidence(self.coarse, self.size)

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
