"""`upconv segment` on a folder and on a video, against decoding alone and inference alone. Run it on idle cores:

./run python benchmarks/files.py
"""

import tempfile
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from upconv import Segmenter
from upconv.pictures import read_picture, write_picture
from upconv.segment_files import Options, segment_files
from upconv.video import Video, VideoWriter
from upconv.workers import Workers

FRAMES = 300


def rate_hz(frames: Iterable[object]) -> float:
    start_s = time.perf_counter()
    deque(frames, 0)
    return FRAMES / (time.perf_counter() - start_s)


def moving(size: tuple[int, int]) -> Iterable[np.ndarray]:
    rgb = cv2.resize(read_picture(Path(__file__).parents[1] / "docs/pictures/demo.jpg"), size)
    return (np.roll(rgb, number, axis=1) for number in range(FRAMES))


def inference_hz(rgb: np.ndarray, threads: int | None) -> float:
    segmenter = Segmenter.load("parts", threads)
    segmenter(rgb)
    return rate_hz(segmenter(rgb).labels for _ in range(FRAMES))


def compare(source: Path, size: tuple[int, int], decoded: Iterable[object]) -> None:
    rgb = next(iter(moving(size)))
    decoding, one, every = rate_hz(decoded), inference_hz(rgb, 1), inference_hz(rgb, None)
    print(f"{source.name}, {size[0]}×{size[1]}: decoding {decoding:.0f} frames/s; inference {one:.0f} on one core")
    print(f"  and {every:.0f} on all. Start-up aside, and as shares of the slower, with inference on one and on all:")
    workers = Workers("parts", None, "cpu")
    with workers.map(workers.segment, [rgb] * 16) as warming:
        deque(warming, 0)
    for name, options in (("all outputs", Options()), ("labels only", Options(overlay=False, centroids=False))):
        start_s = time.perf_counter()
        segment_files(workers, [source], source.with_name(f"{source.stem} {name}"), options)
        hz = FRAMES / (time.perf_counter() - start_s)
        print(f"  {name}: {hz:.0f} frames/s, {hz / min(decoding, one):.0%} and {hz / min(decoding, every):.0%}")


def main() -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder, video = Path(scratch, "folder"), Path(scratch, "video.mp4")
        for number, rgb in enumerate(moving((640, 480))):
            write_picture(folder / f"{number}.jpg", rgb)
        compare(folder, (640, 480), map(read_picture, folder.iterdir()))
        with VideoWriter(video, 30) as writer:
            for rgb in moving((1280, 720)):
                writer.write(rgb)
        compare(video, (1280, 720), Video(video))


if __name__ == "__main__":
    main()
