"""A frame and its segmentation, and the outputs that every camera node makes from them."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from sensor_msgs.msg import Image, PointCloud2

from upconv.inference.segmentation import Segmentation
from upconv.inference.segmenter import Segmenter
from upconv.taxonomy import UNLABELLED
from upconv_ros.frame import Frame
from upconv_ros.images import to_image, to_point_cloud


@dataclass(frozen=True, eq=False)
class Analysis:
    frame: Frame
    segmenter: Segmenter
    hidden: np.ndarray | None
    """True for the pixels that the mask file blanks out."""

    @cached_property
    def segmentation(self) -> Segmentation:
        return self.segmenter(self.frame.rgb)

    @cached_property
    def labels(self) -> np.ndarray:
        return self.blanked(self.segmentation.labels, UNLABELLED)

    def blanked(self, pixels: np.ndarray, value: float) -> np.ndarray:
        return pixels if self.hidden is None else np.where(self.hidden, pixels.dtype.type(value), pixels)

    def mono(self, pixels: np.ndarray) -> Image:
        return to_image(pixels, "mono8", self.frame.header)

    def labels_image(self) -> Image:
        return self.mono(self.labels)

    def confidence_image(self) -> Image:
        return self.mono(self.blanked(cv2.convertScaleAbs(self.segmentation.confidence, alpha=255), 0))

    @cached_property
    def estimated_depth_m(self) -> np.ndarray | None:
        """From a model that gives depth. It needs the focal length."""
        if not self.segmentation.has_depth or (camera := self.frame.camera) is None:
            return None
        return self.blanked(self.segmentation.depth_m(math.sqrt(camera.fx * camera.fy)), np.nan)

    def depth_image(self) -> Image | None:
        if not self.segmentation.has_depth:
            self.frame.complain("~/depth", "this model gives no depth; use model:=scene")
        return None if self.estimated_depth_m is None else to_image(self.estimated_depth_m, "32FC1", self.frame.header)

    def point_cloud(self) -> PointCloud2 | None:
        """An estimate never stands in for a measurement that is missing from one frame."""
        depth_m = self.frame.depth_m if self.frame.measures_depth else self.estimated_depth_m
        if depth_m is None or (camera := self.frame.camera) is None:
            return None
        return to_point_cloud(camera.back_project_image(self.blanked(depth_m, np.nan)), self.frame.header)
