"""Reading and writing videos, a frame at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageOps

from upconv.errors import PictureError
from upconv.files import atomic
from upconv.pictures import check_size

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".flv", ".h264", ".m2ts", ".m4v", ".mkv", ".mov"}
    | {".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".ts", ".webm", ".wmv"}
)
_MISSING_FRAMES_ALLOWED = 3


class VideoWriter:
    """Writes RGB frames as an H.264 MP4 that any player opens. Use it in a `with` block.

    The file appears when the block ends without an error and a frame was written. The first frame sets the size,
    and one of another size is fitted into it. A `quick` file takes a quarter of the time and more space.
    """

    def __init__(self, path: str | Path, fps: float, quick: bool = False) -> None:
        self._path = Path(path)
        self._rate = Fraction(fps).limit_denominator(1001)
        self._options = {"preset": "ultrafast", "crf": "26"} if quick else {"preset": "veryfast"}
        self._stream: Any = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def write(self, rgb: np.ndarray) -> None:
        """A failure discards the file at once, because FFmpeg can crash if it is asked to finish it."""
        with ExitStack() as on_failure:
            on_failure.push(self._open)
            self._encode(rgb)
            on_failure.pop_all()

    def _encode(self, rgb: np.ndarray) -> None:
        height, width = rgb.shape[:2]
        if height % 2 or width % 2:  # yuv420p needs even sizes
            rgb = cv2.copyMakeBorder(rgb, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if self._stream is None:
            self._start(rgb.shape[1], rgb.shape[0])
        if rgb.shape[1::-1] != (size := (self._stream.width, self._stream.height)):
            rgb = np.asarray(ImageOps.pad(Image.fromarray(rgb), size))
        frame = av.VideoFrame.from_ndarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420), format="yuv420p")
        try:
            packets = self._stream.encode(frame)
        except av.FFmpegError as error:
            raise PictureError(f"{self._path}: H.264 cannot hold {width}×{height} frames") from error
        self._stream.container.mux(packets)

    def _start(self, width: int, height: int) -> None:
        partial = self._open.enter_context(atomic(self._path))
        container = self._open.enter_context(av.open(str(partial.absolute()), "w", format="mp4"))
        self._stream = container.add_stream("libx264", rate=self._rate, options=self._options)
        self._stream.width, self._stream.height, self._stream.pix_fmt = width, height, "yuv420p"
        self._stream.codec_context.colorspace = 6  # BT.601, which OpenCV converts to; players guess BT.709 for HD
        self._stream.thread_type = "FRAME"
        self._open.push(self._flush)

    def _flush(self, failure: object, *_: object) -> None:
        if failure is None:
            self._stream.container.mux(self._stream.encode())


class Video:
    """A video file. Iterating gives each frame as upright RGB, with its time from the start in seconds."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as stream:
            self.fps = float(stream.average_rate or stream.guessed_rate or 30)
            self.count: int | None = stream.frames or round(_declared_s(stream) * self.fps) or None
            """As the header has it."""

    def __iter__(self) -> Iterator[tuple[np.ndarray, float]]:
        converter, time_s, start_s = VideoReformatter(), -1 / self.fps, None
        with self._opened() as stream:
            stream.thread_type = "AUTO"
            for packet in self._whole_packets(stream):
                for frame in packet.decode():
                    check_size(self._path, frame.width, frame.height)
                    start_s = frame.time if start_s is None else start_s
                    time_s = time_s + 1 / self.fps if frame.time is None else frame.time - start_s
                    rgb = converter.reformat(frame, format="rgb24").to_ndarray()
                    yield np.ascontiguousarray(np.rot90(rgb, round(frame.rotation / 90))), time_s

    def _whole_packets(self, stream: Any) -> Iterator[Any]:
        """FFmpeg takes the end of a cut-off file for the end of the video."""
        reached_s, longest_s, torn = 0.0, 1 / self.fps, False
        for packet in stream.container.demux():
            if packet.size and (start := packet.dts if packet.pts is None else packet.pts) is not None:
                end_s = float((start + (packet.duration or 0)) * packet.time_base)
                longest_s = max(longest_s, end_s - reached_s) if reached_s else longest_s
                reached_s, torn = max(reached_s, end_s), packet.is_corrupt
            if packet.stream is stream and not (torn and packet.size):
                yield packet
        if torn or _declared_s(stream) - reached_s > _MISSING_FRAMES_ALLOWED * longest_s:
            raise PictureError(f"{self._path}: is cut off after {reached_s:.1f} s")

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            # A playlist can pose as a video; the whitelist keeps FFmpeg from following it onto the network.
            options = {"protocol_whitelist": "file"}
            with av.open(str(self._path.absolute()), options=options, metadata_errors="ignore") as container:
                stream: Any = container.streams.best("video")
                if stream is None or stream.codec_context is None:
                    raise PictureError(f"{self._path}: holds no video that can be decoded")
                check_size(self._path, stream.width, stream.height)
                yield stream
        except av.FFmpegError as error:
            cause = "is cut off, damaged or no video" if isinstance(error, ValueError) else "cannot be read as a video"
            raise PictureError(f"{self._path}: {cause} ({error.strerror})") from error


def _declared_s(stream: Any) -> float:
    """The length that the header states, or 0 for formats where FFmpeg only estimates it."""
    container = stream.container
    if container.format.name == "avi":
        return float(stream.frames * stream.time_base)
    return (container.duration or 0) / av.time_base if container.format.name.startswith(("mov", "matroska")) else 0
