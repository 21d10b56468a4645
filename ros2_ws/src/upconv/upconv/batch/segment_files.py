"""`upconv segment`: pictures, videos, bags and folders of them in; label images, overlays and centroids out."""

import itertools
import logging
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from upconv.batch.output_folder import OutputFolder
from upconv.batch.results import RecordingResults, ResultPaths, json_line
from upconv.batch.workers import Workers
from upconv.centroids import Part, dots, parts_in
from upconv.defaults import VIDEO_SIDE_PX
from upconv.errors import DatasetError, PictureError
from upconv.files import write_text
from upconv.overlay import annotated
from upconv.pictures import read_picture, read_size, write_picture
from upconv.progress import track
from upconv.sources import BAG_SUFFIXES, find_inputs, is_recording, open_recording, require_input
from upconv.sources.recording import Shot

_BAD_INPUT = (PictureError, DatasetError)
_LONGEST_STEM_BYTES = 240
_SORTED_TOGETHER = 4000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    overlay: bool = True
    centroids: bool = True
    topic: str | None = None
    """Which camera of a bag."""
    video_side_px: int = VIDEO_SIDE_PX
    """An overlay video is halved until no side is longer."""


def segment_files(workers: Workers, inputs: Sequence[Path], out: Path, options: Options) -> int:
    """Segment every input, naming each that fails and going on. Returns how many failed.

    A result that cannot be written, as on a full disk, raises an OSError and ends the run.
    """
    run = _Run(workers, OutputFolder(out), options)
    found = (path for given in inputs for path in find_inputs(given, run.folder.is_result))
    sources = list({path.resolve(): path for path in found}.values())
    done = 0
    for recordings, group in itertools.groupby(sources, is_recording):
        paths = list(group)
        done += sum(map(run.recording, paths)) if recordings else run.pictures(paths)
    if len(sources) > 1 or done:
        _log.info("Segmented %d of %d into %s", done, len(sources), out)
    return len(sources) - done


@dataclass(frozen=True)
class _Run:
    workers: Workers
    folder: OutputFolder
    options: Options

    def pictures(self, sources: list[Path]) -> int:
        """Returns how many succeeded."""
        done = 0
        with self.workers.map(lambda job: self._picture(*job), self._named_by_shape(sources)) as outcomes:
            for (source, name), outcome in track(outcomes, "Pictures", len(sources)):
                try:
                    outcome.result()
                except _BAD_INPUT as error:
                    self._fail(name, error)
                else:
                    self._succeed(name, source)
                    done += 1
        return done

    def recording(self, source: Path) -> bool:
        """A broken frame is named and skipped. A recording that is cut off leaves no results."""
        name, good, broken = self._claim(source, recording=True), 0, 0
        try:
            require_input(source)
            recording = open_recording(source, self.options.topic)
            with (
                RecordingResults(self._paths(name, recording=True), 1 / recording.period_s) as results,
                self.workers.map(lambda shot: self._shot(source, shot, results), recording.shots()) as outcomes,
            ):
                for _, outcome in track(outcomes, name, recording.count):
                    if isinstance(error := outcome.exception(), _BAD_INPUT):
                        _log.log(logging.DEBUG if broken else logging.ERROR, "%s", error)
                        broken += 1
                    else:
                        results.append(*outcome.result())
                        good += 1
                if not good:
                    raise PictureError(f"{source}: holds no frame that can be read")
        except _BAD_INPUT as error:
            self._fail(name, error)
            return False
        if broken > 1:
            _log.error("%s: skipped %d broken frames", source, broken)
        self._succeed(name, source)
        return not broken

    def _named_by_shape(self, sources: list[Path]) -> Iterator[tuple[Path, str]]:
        """Like shapes go together, so that the network is compiled for each common one only once."""
        for start in range(0, len(sources), _SORTED_TOGETHER):
            named = [(path, self._claim(path, recording=False)) for path in sources[start : start + _SORTED_TOGETHER]]
            yield from sorted(named, key=lambda job: _shape(job[0]))

    def _picture(self, source: Path, name: str) -> None:
        require_input(source)
        paths = self._paths(name, recording=False)
        labels, overlay, parts = self._analyse(read_picture(source), math.inf)
        write_picture(paths.labels, labels)
        if paths.overlay and overlay is not None:
            write_picture(paths.overlay, overlay)
        if paths.centroids:
            write_text(paths.centroids, json_line(source, parts))

    def _shot(self, source: Path, shot: Shot, results: RecordingResults) -> tuple[np.ndarray | None, str]:
        labels, overlay, parts = self._analyse(shot.rgb(), self.options.video_side_px)
        results.write_labels(shot.number, labels)
        return overlay, json_line(source, parts, shot.number, shot.time_ns)

    def _analyse(self, rgb: np.ndarray, longest_px: float) -> tuple[np.ndarray, np.ndarray | None, list[Part]]:
        result = self.workers.segment(rgb)
        parts = parts_in(result) if self.options.centroids else []
        overlay = (
            annotated(rgb, result.labels, result.classes, dots(parts), longest_px) if self.options.overlay else None
        )
        return result.labels, overlay, parts

    def _paths(self, name: str, recording: bool) -> ResultPaths:
        paths = self.folder.paths(name, recording)
        paths = paths if self.options.overlay else replace(paths, overlay=None)
        return paths if self.options.centroids else replace(paths, centroids=None)

    def _claim(self, source: Path, recording: bool) -> str:
        topic = self.options.topic if source.is_dir() or source.suffix.lower() in BAG_SUFFIXES else None
        return self.folder.claim(_stem(source), source, topic, recording)

    def _succeed(self, name: str, source: Path) -> None:
        if name != _stem(source):
            _log.info("%s: saved as %s, since its own name is taken", source, name)

    def _fail(self, name: str, error: Exception) -> None:
        _log.error("%s", error)
        self.folder.release(name)


def _shape(source: Path) -> float:
    try:
        return operator.truediv(*read_size(source)) if source.is_file() else 0
    except PictureError:
        return 0  # it is named when its turn comes


def _stem(source: Path) -> str:
    """Not hidden, and short enough to take an ending."""
    stem = (source.resolve().name if source.is_dir() else source.stem).lstrip(".") or "unnamed"
    while len(bytes(Path(stem))) > _LONGEST_STEM_BYTES:
        stem = stem[:-1]
    return stem
