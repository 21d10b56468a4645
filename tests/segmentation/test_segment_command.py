import json
import os
import pty
import re
import resource
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from road_seg_node.synthetic import SyntheticDrive
from upconv import Segmenter
from upconv.batch.segment_files import Options, segment_files
from upconv.batch.workers import Workers
from upconv.pictures import read_ids, read_picture
from upconv.video import Video, VideoWriter


@pytest.fixture(scope="module")
def segment():
    workers = Workers("road", threads=2, device="cpu")
    return lambda *inputs, out, **options: segment_files(workers, inputs, out, Options(**options))


def run(folder, *arguments, stderr=subprocess.PIPE, **options):
    command = [sys.executable, "-Bm", "upconv", "segment", "road", *arguments, "--out", "out"]
    return subprocess.run(command, cwd=folder, stderr=stderr, text=True, timeout=120, **options)


def picture(path, side=40):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (side, side), "grey").save(path)
    return path


def video(path, frames):
    with VideoWriter(path, 10) as writer:
        for _ in range(frames):
            writer.write(np.zeros((40, 40, 3), np.uint8))
    return path


def names(folder):
    return sorted(path.name for path in folder.glob("*.png"))


@pytest.mark.parametrize(("arguments", "cause"), [((), "inputs"), (("a.jpg", "--threads", "0"), "--threads")])
def test_a_wrong_command_line_gets_one_line(tmp_path, arguments, cause):
    result = run(tmp_path, *arguments)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and cause in line


def test_bad_files_are_named_and_the_rest_go_on(tmp_path):
    picture(tmp_path / "in/Zoë [red] 1.5.JPG")
    for name in ("bad.png", "bad.mp4", "._hidden.jpg", "notes.txt"):
        (tmp_path / "in" / name).write_text("text")
    result = run(tmp_path, "in", "absent.jpg")
    assert result.returncode == 1
    assert [line.split(":")[0] for line in result.stderr.splitlines()[:-1]] == [
        "in/bad.mp4",
        "in/bad.png",
        "absent.jpg",
    ]
    assert names(tmp_path / "out") == ["Zoë [red] 1.5.png"]


def test_equal_stems_keep_their_own_results_over_several_runs(segment, tmp_path):
    first, second = picture(tmp_path / "a/x.jpg", 40), picture(tmp_path / "b/x.png", 50)
    segment(first, second, out=tmp_path / "out")
    segment(second, picture(tmp_path / "c/x.jpg", 60), out=tmp_path / "out")
    sides = {name: len(read_ids(tmp_path / "out" / name)) for name in names(tmp_path / "out")}
    assert sides == {"x.png": 40, "x_2.png": 50, "x_3.png": 60}


def test_results_beside_their_inputs_neither_replace_them_nor_become_inputs(segment, tmp_path):
    original = picture(tmp_path / "x.png").read_bytes()
    video(tmp_path / "clip.mp4", 1)
    assert [segment(tmp_path, out=tmp_path) for _ in range(2)] == [0, 0]
    assert (tmp_path / "x.png").read_bytes() == original
    assert names(tmp_path) == ["x.png", "x_2.png"]


def test_a_video_gives_numbered_labels_and_none_stay_from_a_longer_take(segment, tmp_path):
    for frames in (3, 2):
        segment(video(tmp_path / "clip.mp4", frames), out=tmp_path / "out")
    assert names(tmp_path / "out/clip") == ["000000.png", "000001.png"]
    assert len(list(Video(tmp_path / "out/overlays/clip.mp4"))) == 2


def test_frames_worked_on_side_by_side_keep_their_order_and_their_own_results(segment, tmp_path):
    rgb, segmenter = SyntheticDrive().picture(0), Segmenter.load("road", threads=1)
    frames = [np.roll(rgb, 40 * number, axis=1)[::4, ::4] for number in range(7)]
    (tmp_path / "drive/image_02/data").mkdir(parents=True)
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(tmp_path / f"drive/image_02/data/{number:010}.bmp")
    assert segment(tmp_path / "drive", out=tmp_path / "out") == 0
    lines = [json.loads(line) for line in (tmp_path / "out/centroids/drive.jsonl").read_text().splitlines()]
    assert [(line["frame"], line["time_s"]) for line in lines] == [(number, number / 10) for number in range(7)]
    for number, (frame, line) in enumerate(zip(frames, lines, strict=True)):
        labels = read_ids(tmp_path / f"out/drive/{number:06}.png")
        np.testing.assert_array_equal(labels, segmenter(frame).labels)
        assert line["parts"]
        for part in line["parts"]:
            pixels = np.argwhere(labels == segmenter.classes.index(part["name"]))
            assert part["centroid_px"] == pytest.approx(pixels.mean(0)[::-1], abs=0.01)


def test_a_picture_gets_an_overlay_and_centroids_unless_they_are_not_wanted(segment, tmp_path):
    source = picture(tmp_path / "x.jpg")
    segment(source, out=tmp_path / "all")
    segment(source, out=tmp_path / "bare", overlay=False, centroids=False)
    assert read_picture(tmp_path / "all/overlays/x.jpg").shape == (40, 40, 3)
    assert json.loads((tmp_path / "all/centroids/x.jsonl").read_text())["source"] == str(source)
    assert [path.name for path in (tmp_path / "bare").glob("[!.]*")] == ["x.png"]


def test_a_large_video_gets_full_size_labels_a_halved_overlay_and_a_progress_bar(tmp_path):
    with VideoWriter(tmp_path / "wide.mp4", 10, quick=True) as writer:
        writer.write(np.zeros((200, 1400, 3), np.uint8))
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb"):
        run(tmp_path, "wide.mp4", stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
        assert re.search("wide.*━", shown.read(4096).decode(errors="ignore"))
    assert read_ids(tmp_path / "out/wide/000000.png").shape == (200, 1400)
    assert [rgb.shape for rgb, _ in Video(tmp_path / "out/overlays/wide.mp4")] == [(100, 700, 3)]


def test_a_broken_frame_is_skipped_and_a_cut_off_video_leaves_earlier_results_alone(segment, tmp_path, caplog):
    for number in range(3):
        picture(tmp_path / f"drive/image_02/data/{number}.png")
    (tmp_path / "drive/image_02/data/1.png").write_text("text")
    clip = video(tmp_path / "clip.mp4", 3)
    assert segment(tmp_path / "drive", clip, out=tmp_path / "out") == 1
    assert names(tmp_path / "out/drive") == ["000000.png", "000002.png"]
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/**/*") if path.is_file()}
    clip.write_bytes(clip.read_bytes()[:-600])
    assert segment(clip, out=tmp_path / "out") == 1
    assert {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/**/*") if path.is_file()} == before
    errors = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
    assert [message.partition(":")[0] for message in errors] == [str(tmp_path / "drive/image_02/data/1.png"), str(clip)]


@pytest.mark.parametrize(
    ("name", "failing"), [("noise.jpg", "overlays/noise.jpg"), ("noise.mp4", "overlays/noise.mp4")]
)
def test_a_disk_that_fills_ends_the_run_with_one_line_and_no_half_written_file(tmp_path, name, failing):
    frames = np.random.default_rng(0).integers(0, 256, (4, 200, 200, 3), np.uint8)
    Image.fromarray(frames[0]).save(tmp_path / "noise.jpg")
    with VideoWriter(tmp_path / "noise.mp4", 10) as writer:
        for frame in frames:
            writer.write(frame)
    result = run(tmp_path, name, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)))
    assert (result.returncode, result.stderr) == (1, f"upconv: {tmp_path / 'out' / failing}: File too large\n")
    written = {str(path.relative_to(tmp_path / "out")) for path in tmp_path.glob("out/**/*") if path.is_file()}
    assert written <= {".sources/noise", "noise.png"}


def test_a_video_that_could_not_be_begun_can_still_be_closed(tmp_path):
    """As a node does, which learns of the error in one callback and closes its files in another."""
    script = """
import contextlib, numpy, resource, upconv.video
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
with upconv.video.VideoWriter("a.mp4", 8) as writer, contextlib.suppress(OSError):
    for _ in range(60):
        writer.write(numpy.zeros((64, 64, 3), "u1"))
"""
    assert subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path).returncode == 0
    assert not list(tmp_path.iterdir())
