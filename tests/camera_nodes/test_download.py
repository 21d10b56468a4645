"""`upconv download`, against a server on this machine."""

import http.server
import io
import subprocess
import sys
import threading
import zipfile
from types import SimpleNamespace

import pytest

from upconv.download import download_drive
from upconv.errors import DatasetError

DAY, DRIVE = "2011_09_26", "2011_09_26_drive_0002"
PICTURE = f"{DAY}/{DRIVE}_sync/image_02/data/0000000000.png"
DRIVE_ZIP = f"/{DRIVE}/{DRIVE}_sync.zip"


def zipped(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "content")
    return content.getvalue()


@pytest.fixture
def server():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if self.path not in server.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(server.files[self.path]) + server.withheld))
            self.end_headers()
            self.wfile.write(server.files[self.path])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {f"/{DAY}_calib.zip": zipped(f"{DAY}/calib_cam_to_cam.txt"), DRIVE_ZIP: zipped(PICTURE)}
        server.asked, server.withheld, server.address = [], 0, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_drive_and_its_calibration_are_fetched_once(server, tmp_path):
    command = [sys.executable, "-m", "upconv", "download", DRIVE, "--server", server.address]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, f"kitti/{DAY}/{DRIVE}_sync\n")
    download_drive(f"{DRIVE}_sync", tmp_path / "kitti", server.address)
    assert files_in(tmp_path / "kitti") == [PICTURE, f"{DAY}/calib_cam_to_cam.txt"]
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "answered 404; check the drive's name"),
        (b"<html>Please log in</html>", "is not a whole zip file"),
        (zipped(PICTURE).replace(b"content", b"damaged"), "Bad CRC"),
        (zipped(PICTURE, f"{DAY}/../../beside.txt"), "lies outside"),
        (zipped(PICTURE, "other/file.txt"), "lies outside"),
        (zipped(f"{DAY}/readme.txt"), "does not hold"),
    ],
    ids=["absent", "page", "damaged", "climbing", "foreign", "empty"],
)
def test_a_bad_archive_leaves_nothing(server, tmp_path, content, message):
    server.files.pop(DRIVE_ZIP) if content is None else server.files.update({DRIVE_ZIP: content})
    with pytest.raises(DatasetError, match=message):
        download_drive(DRIVE, tmp_path / "kitti", server.address)
    assert files_in(tmp_path) == []


def test_a_download_that_breaks_off_or_would_not_fit_leaves_nothing(server, tmp_path, monkeypatch):
    server.withheld = 5_000_000
    with pytest.raises(DatasetError, match="broke off"):
        download_drive(DRIVE, tmp_path, server.address)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(DatasetError, match=r"needs 5 MB, but .* has 1 MB free"):
        download_drive(DRIVE, tmp_path, server.address)
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_is_no_drive_is_refused_without_asking(server, tmp_path):
    with pytest.raises(DatasetError, match="is not the name of a drive"):
        download_drive("drive 2", tmp_path, server.address)
    assert server.asked == []
