"""Names for the results of `upconv segment`, chosen so that a result replaces nothing but its earlier self."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from upconv.batch.results import ResultPaths
from upconv.files import write_text

_OWN_FOLDERS = _OVERLAYS, _CENTROIDS, _RECORDS = "overlays", "centroids", ".sources"


class OutputFolder:
    """Keeps a record for each name in use, with a digest of the source that it belongs to."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._records = self._path / _RECORDS
        records = (record for record in self._records.glob("*") if not record.name.startswith("."))
        self._names = {record.read_text(errors="replace"): record.name for record in records}
        self._earlier = set(self._names.values())
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))

    def paths(self, name: str, recording: bool) -> ResultPaths:
        labels, overlay = (name, f"{name}.mp4") if recording else (f"{name}.png", f"{name}.jpg")
        return ResultPaths(
            self._path / labels, self._path / _OVERLAYS / overlay, self._path / _CENTROIDS / f"{name}.jsonl"
        )

    def claim(self, stem: str, source: Path, topic: str | None, recording: bool) -> str:
        """The name that this source had before, or else the first free one of STEM, STEM_2 and so on."""
        identity = bytes(source.resolve()) + (b"\0" + topic.strip("/").encode() if topic else b"")
        if (digest := hashlib.sha256(identity).hexdigest()) in self._names:
            return self._names[digest]
        names = (stem if number == 1 else f"{stem}_{number}" for number in self._numbers[stem])
        name = next(name for name in names if self._is_free(name, recording))
        write_text(self._records / name, digest)
        return name

    def release(self, name: str) -> None:
        """Free the name of a source that failed, unless it has results from before."""
        if name not in self._earlier:
            (self._records / name).unlink()

    def is_result(self, path: Path) -> bool:
        if not (names := {path.stem, path.name} & self._earlier):
            return False
        kinds = itertools.product(names, (False, True))
        return any(path.resolve() in self.paths(name, recording).wanted() for name, recording in kinds)

    def _is_free(self, name: str, recording: bool) -> bool:
        taken = (self._records / name, *self.paths(name, recording).wanted())
        return not (recording and name in _OWN_FOLDERS) and not any(path.exists() for path in taken)
