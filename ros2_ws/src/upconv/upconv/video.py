"""Reading and writing videos, a frame at a time."""

from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import cv2
import numpy as np

from upconv.errors import PictureError
from upconv.files import atomic
from upconv.pictures import check_size


class VideoWriter:
    """Writes RGB frames as an H.264 MP4 that any player opens. Use it in a `with` block.

    The file appears when the block ends without an error and a frame was written. The first frame sets the size.
    """

    def __init__(self, path: str | Path, fps: float) -> None:
        self._path = Path(path)
        self._rate = Fraction(fps).limit_denominator(1001)
        self._stream: Any = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def write(self, rgb: np.ndarray) -> None:
        height, width = rgb.shape[:2]
        even = cv2.copyMakeBorder(rgb, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)  # yuv420p needs even sizes
        if self._stream is None:
            self._start(even.shape[1], even.shape[0])
        self._stream.container.mux(self._stream.encode(av.VideoFrame.from_ndarray(even, format="rgb24")))

    def _start(self, width: int, height: int) -> None:
        partial = self._open.enter_context(atomic(self._path))
        container = self._open.enter_context(av.open(str(partial.absolute()), "w", format="mp4"))
        self._stream = container.add_stream("libx264", rate=self._rate, options={"preset": "veryfast"})
        self._stream.width, self._stream.height, self._stream.pix_fmt = width, height, "yuv420p"
        self._open.callback(lambda: container.mux(self._stream.encode()))


def read_video(path: Path) -> Iterator[tuple[np.ndarray, float]]:
    """Each frame as upright RGB, with the video's mean frame rate."""
    try:
        # A playlist can pose as a video; the whitelist keeps FFmpeg from following it onto the network.
        with av.open(str(path.absolute()), options={"protocol_whitelist": "file"}) as container:
            if not container.streams.video:
                raise PictureError(f"{path}: holds no video")
            stream = container.streams.video[0]
            check_size(path, stream.width, stream.height)
            fps = float(stream.average_rate or stream.guessed_rate or 30)
            for frame in container.decode(stream):
                upright = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
                yield np.ascontiguousarray(upright), fps
    except av.FFmpegError as error:
        raise PictureError(f"{path}: cannot be read as a video ({error.strerror})") from error
