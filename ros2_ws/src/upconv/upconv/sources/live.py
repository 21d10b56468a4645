"""Frames from a capture device or a stream."""

import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from upconv.errors import PictureError
from upconv.pictures import check_size

TIMEOUT_MS = 5000


def is_live(source: str) -> bool:
    return bool(re.match(r"\w+://", source)) or Path(source).is_char_device()


class Live:
    """Iterating gives each frame as RGB. It raises a PictureError when the source stops before its end."""

    def __init__(self, source: str) -> None:
        self._name = re.sub(r"(?<=://)[^/]*@|\?.*", "", source)  # keeps passwords out of the log
        if "://" in source:
            timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_MS]
            self._capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, timeouts)
        else:
            self._capture = cv2.VideoCapture(source, cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise PictureError(f"{self._name}: cannot be opened as a video")
        sides = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        check_size(self._name, *sides)
        self._count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.period_s = 1 / max(self._capture.get(cv2.CAP_PROP_FPS), 1) if self._count > 0 else None
        """None for a source that sets its own pace, and must be drained or it lags. A served file does not."""

    def __iter__(self) -> Iterator[np.ndarray]:
        count = 0
        while (bgr := self._capture.read()[1]) is not None:
            count += 1
            yield cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
        if not 0 < 0.9 * self._count <= count:  # the count is an estimate
            raise PictureError(f"{self._name}: has stopped sending")
