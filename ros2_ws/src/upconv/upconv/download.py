"""`upconv download`: a "synced+rectified" drive of KITTI's raw data, with its day's calibration."""

import http.client
import logging
import math
import re
import shutil
import tempfile
import urllib.error
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from upconv.errors import DatasetError
from upconv.progress import track
from upconv.sources import is_recording

TIMEOUT_S = 60
_BLOCK_BYTES = 2**20
_DRIVE = re.compile(r"((\d{4}_\d\d_\d\d)_drive_\d{4})(_sync)?(\.zip)?", re.ASCII)

_log = logging.getLogger(__name__)


def download_drive(name: str, out: Path, server: str) -> Path:
    """Returns the drive's folder. What is already there is kept, and nothing appears unless all of it arrived."""
    if not (match := _DRIVE.fullmatch(name.strip())):
        raise DatasetError(f"'{name}' is not the name of a drive, such as 2011_09_26_drive_0001")
    if not server.startswith(("http://", "https://")):
        raise DatasetError(f"the server must be an http or https address, not '{server}'")
    drive, day, server = match[1], match[2], server.rstrip("/")
    folder, calibration = out / day / f"{drive}_sync", out / day / "calib_cam_to_cam.txt"
    if folder.exists() and not is_recording(folder):
        raise DatasetError(f"{folder}: is in the way, and is no whole drive; move it or delete it")
    archives = {calibration: f"{server}/{day}_calib.zip", folder: f"{server}/{drive}/{drive}_sync.zip"}
    missing = {path: address for path, address in archives.items() if not path.exists()}
    if not missing:
        _log.info("%s is already there", folder)
        return folder

    _log.info("KITTI is by Geiger, Lenz, Stiller and Urtasun, under CC BY-NC-SA 3.0")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=out) as hidden:
        archive = Path(hidden, "archive.zip")
        for path, address in missing.items():
            _fetch(address, archive)
            _unzip(address, archive, day)
            if not Path(hidden, day, path.name).exists():
                raise DatasetError(f"{address}: does not hold {day}/{path.name}")
        folder.parent.mkdir(exist_ok=True)
        for new in Path(hidden, day).iterdir():
            if not (folder.parent / new.name).exists():
                new.rename(folder.parent / new.name)
    return folder


def _fetch(address: str, archive: Path) -> None:
    with archive.open("wb") as file:
        for block in _blocks(address, archive.parent):
            file.write(block)


def _blocks(address: str, folder: Path) -> Iterator[bytes]:
    try:
        with urllib.request.urlopen(address, timeout=TIMEOUT_S) as response:
            size = response.length or 0
            _require_room(address, size, folder)
            blocks = iter(lambda: response.read(_BLOCK_BYTES), b"")
            yield from track(blocks, address.rpartition("/")[2], math.ceil(size / _BLOCK_BYTES) or None)
            if response.length:
                raise DatasetError(f"{address}: the download broke off with {response.length} of {size} bytes to go")
    except urllib.error.HTTPError as error:
        hint = "; check the drive's name" if error.code in (403, 404) else ""
        raise DatasetError(f"{address}: the server answered {error.code}{hint}") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DatasetError(f"{address}: cannot be fetched ({getattr(error, 'reason', error)})") from error


def _unzip(address: str, archive: Path, day: str) -> None:
    """Beside the archive. zipfile writes no links, and no more than each member's stated size."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = opened.infolist()
            for member in members:
                parts = PurePosixPath(member.filename).parts
                if parts[:1] != (day,) or ".." in parts:
                    raise DatasetError(f"{address}: holds {member.filename!r}, which lies outside the folder {day}")
            _require_room(address, sum(member.file_size for member in members), archive.parent)
            for member in track(members, "Unzipping"):
                opened.extract(member, archive.parent)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise DatasetError(f"{address}: is not a whole zip file ({error})") from error


def _require_room(address: str, size: int, folder: Path) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise DatasetError(f"{address}: needs {size / 1e6:.0f} MB, but {folder.parent} has {free / 1e6:.0f} MB free")
