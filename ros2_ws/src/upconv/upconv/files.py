"""Writing files so that a reader never finds half of one."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a hidden path beside `path` to write to; it replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.{abs(hash(path.name)):x}{path.suffix[:20]}")
    try:
        with _blaming(path, partial):
            yield partial
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")  # a file's name may be in no encoding


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2) + "\n")


@contextmanager
def atomic_folder(path: Path, replacing: str | None = None) -> Iterator[Path]:
    """Give an unmade, hidden folder to fill; it becomes `path` only if the block succeeds.

    If `path` exists, the new files join those in it, less the ones that match the glob `replacing`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = Path(tempfile.mkdtemp(prefix=".", dir=path.parent))
    partial = hidden / path.name
    try:
        with _blaming(path, hidden):
            yield partial
            if not path.exists():
                partial.rename(path)
                return
            for earlier in path.glob(replacing) if replacing else ():
                earlier.unlink()
            for file in partial.iterdir():
                file.replace(path / file.name)
    finally:
        shutil.rmtree(hidden, ignore_errors=True)


@contextmanager
def _blaming(path: Path, partial: Path) -> Iterator[None]:
    """Make a failed write, as on a full disk, name the file that the user asked for."""
    try:
        yield
    except OSError as error:
        if error.errno and (not error.filename or partial.name in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
