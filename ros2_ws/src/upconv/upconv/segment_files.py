"""`upconv segment`: pictures, videos and folders of them in; label images and overlays out."""

import hashlib
import itertools
import logging
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from upconv.errors import PictureError
from upconv.overlay import overlay
from upconv.pictures import PICTURE_SUFFIXES, read_picture, write_picture
from upconv.progress import track
from upconv.segmenter import Segmenter
from upconv.video import VideoWriter, read_video

VIDEO_SUFFIXES = frozenset({".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv"})

_log = logging.getLogger(__name__)


def segment_files(segmenter: Segmenter, inputs: Sequence[Path], out: Path, with_overlay: bool) -> int:
    """Segment every input, naming each that fails and going on. Returns how many failed."""
    folder, failures = _OutputFolder(out), 0
    sources = {path.resolve(): path for given in inputs for path in _files_in(given, folder)}
    for source in track(list(sources.values()), "Segmenting"):
        try:
            if not source.is_file():
                raise PictureError(f"{source}: {'holds no pictures or videos' if source.is_dir() else 'no such file'}")
            name = folder.name_for(source)
            labels_path, overlay_path = folder.paths(name, _is_video(source))
            write = _segment_video if _is_video(source) else _segment_picture
            write(segmenter, source, labels_path, overlay_path if with_overlay else None)
            folder.record(name, source)
            if name != source.stem:
                _log.info("%s: saved as %s, since its own name is taken", source, labels_path.name)
        except PictureError as error:
            _log.error("%s", error)
            failures += 1
    _log.info("Segmented %d of %d into %s", len(sources) - failures, len(sources), out)
    return failures


class _OutputFolder:
    """Remembers which source each result came from, so that a result replaces nothing but its earlier self."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._overlays, self._records = self._path / "overlays", self._path / ".sources"

    def paths(self, name: str, video: bool) -> tuple[Path, Path]:
        """Where the labels and the overlay go."""
        if video:
            return self._path / name, self._overlays / f"{name}.mp4"
        return self._path / f"{name}.png", self._overlays / f"{name}.jpg"

    def name_for(self, source: Path) -> str:
        names = itertools.chain([source.stem], (f"{source.stem}_{number}" for number in itertools.count(2)))
        return next(name for name in names if self._is_free_for(name, source))

    def record(self, name: str, source: Path) -> None:
        self._records.mkdir(exist_ok=True)
        (self._records / name).write_text(_digest(source))

    def is_result(self, path: Path) -> bool:
        path = path.resolve()
        if path.parent in (self._path, self._overlays):
            return (self._records / path.stem).is_file() and path in (
                *self.paths(path.stem, False),
                *self.paths(path.stem, True),
            )
        return path.parent.parent == self._path and (self._records / path.parent.name).is_file()

    def _is_free_for(self, name: str, source: Path) -> bool:
        if (record := self._records / name).is_file():
            return record.read_text() == _digest(source)
        return not any(
            path.exists() or path in (self._overlays, self._records) for path in self.paths(name, _is_video(source))
        )


def _digest(source: Path) -> str:
    return hashlib.sha256(bytes(source.resolve())).hexdigest()


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _files_in(given: Path, folder: _OutputFolder) -> list[Path]:
    """The pictures and videos at any depth of a folder, less hidden ones and our own results; or else the path."""
    found = [
        path
        for path in sorted(given.rglob("*"))
        if path.suffix.lower() in PICTURE_SUFFIXES | VIDEO_SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(given).parts)
        and not (path.is_dir() or folder.is_result(path))
    ]
    return found or [given]


def _segment_picture(segmenter: Segmenter, source: Path, labels_path: Path, overlay_path: Path | None) -> None:
    rgb = read_picture(source)
    labels = segmenter(rgb).labels
    write_picture(labels_path, labels)
    if overlay_path:
        write_picture(overlay_path, overlay(rgb, labels, segmenter.classes))


def _segment_video(segmenter: Segmenter, source: Path, labels_path: Path, overlay_path: Path | None) -> None:
    labels_path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        frames = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=labels_path.parent)), "frames")
        writer = None
        for index, (rgb, fps) in enumerate(read_video(source)):
            labels = segmenter(rgb).labels
            write_picture(frames / f"{index:06d}.png", labels)
            if overlay_path:
                writer = writer or stack.enter_context(VideoWriter(overlay_path, fps))
                writer.write(overlay(rgb, labels, segmenter.classes))
        if not frames.exists():
            raise PictureError(f"{source}: holds no frames")
        for earlier in labels_path.glob("[0-9]" * 6 + ".png"):
            earlier.unlink()
        labels_path.mkdir(exist_ok=True)
        for frame in frames.iterdir():
            frame.replace(labels_path / frame.name)
