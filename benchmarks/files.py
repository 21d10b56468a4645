"""`upconv segment` on a folder and on videos, against decoding alone and inference alone. Run it on idle cores:

./run python benchmarks/files.py

It prints the rows of the table in docs/files.md, in frames a second and without start-up.
"""

import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from upconv import Segmenter
from upconv.batch.segment_files import Options, segment_files
from upconv.batch.workers import Workers
from upconv.pictures import read_picture, write_picture
from upconv.video import Video, VideoWriter

FOLDER = (640, 480), 200
VIDEOS = ((1280, 720), 200), ((3840, 2160), 40)
"""Sizes and numbers of frames."""
INFERENCES = 40


def rate_hz(frames: Iterable[object]) -> float:
    start_s = time.perf_counter()
    return sum(1 for _ in frames) / (time.perf_counter() - start_s)


def moving(size: tuple[int, int], count: int) -> Iterator[np.ndarray]:
    rgb = cv2.resize(read_picture(Path(__file__).parents[1] / "docs/pictures/demo.jpg"), size)
    return (np.roll(rgb, number, axis=1) for number in range(count))


def inference_hz(rgb: np.ndarray, threads: int | None) -> float:
    segmenter = Segmenter.load("parts", threads)
    segmenter(rgb)
    return rate_hz(segmenter(rgb).labels for _ in range(INFERENCES))


def compare(kind: str, source: Path, size: tuple[int, int], count: int, decoded: Iterable[object]) -> None:
    rgb = next(moving(size, 1))
    decoding, one, every = rate_hz(decoded), inference_hz(rgb, 1), inference_hz(rgb, None)
    cells = [f"{kind}, {size[0]}×{size[1]}", f"{decoding:.0f}", f"{one:.0f} / {every:.0f}"]
    workers = Workers("parts", None, "cpu")
    with workers.map(workers.segment, [rgb] * 8) as warming:
        deque(warming, 0)
    for options in (Options(overlay=False, centroids=False), Options()):
        start_s = time.perf_counter()
        if segment_files(workers, [source], source.with_name(f"{source.stem} {len(cells)}"), options):
            raise SystemExit(1)
        hz = count / (time.perf_counter() - start_s)
        cells.append(f"{hz:.0f} ({hz / min(decoding, one):.0%} / {hz / min(decoding, every):.0%})")
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    cv2.setNumThreads(1)
    print("| Input | Decoding | Inference, one thread / all | Labels only | All outputs |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "folder")
        for number, rgb in enumerate(moving(*FOLDER)):
            write_picture(folder / f"{number}.jpg", rgb)
        compare("JPEG folder", folder, *FOLDER, map(read_picture, folder.iterdir()))
        for size, count in VIDEOS:
            with VideoWriter(video := Path(scratch, f"{size[1]}.mp4"), 30, quick=True) as writer:
                for rgb in moving(size, count):
                    writer.write(rgb)
            compare("H.264 video", video, size, count, Video(video))


if __name__ == "__main__":
    main()
