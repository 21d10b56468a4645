"""A frame and its segmentation, and the outputs that every camera node makes from them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from sensor_msgs.msg import Image, PointCloud2

from upconv.overlay import colour, overlay
from upconv.segmentation import Segmentation
from upconv.segmenter import Segmenter
from upconv.taxonomy import BACKGROUND, UNLABELLED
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

    def point_cloud(self) -> PointCloud2 | None:
        if (depth_m := self.frame.depth_m) is None or (camera := self.frame.camera) is None:
            return None
        return to_point_cloud(camera.back_project_image(self.blanked(depth_m, np.nan)), self.frame.header)

    def painted(self) -> np.ndarray:
        """The picture with its labels tinted, and a legend of the classes in it."""
        classes = self.segmenter.classes
        picture = overlay(self.frame.rgb, self.labels, classes)
        areas = cv2.calcHist([self.labels], [0], None, [256], [0, 256]).ravel()
        names = [name for index, name in enumerate(classes) if areas[index] and name != BACKGROUND]
        line = max(picture.shape[0] // 32, 14)
        scale = line / 38
        text_width = max((cv2.getTextSize(name, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)[0][0] for name in names), default=0)
        if names:
            picture[: line * len(names) + 4, : line + text_width + 10] //= 3
        for row, name in enumerate(names, 1):
            cv2.rectangle(picture, (4, (row - 1) * line + 4), (line, row * line), colour(name), cv2.FILLED)
            corner = line + 5, row * line - 1
            cv2.putText(picture, name, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, (255, 255, 255), 1, cv2.LINE_AA)
        return picture
