import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from upconv import Segmenter
from upconv.pictures import read_ids
from upconv.segment_files import segment_files
from upconv.video import VideoWriter, read_video


@pytest.fixture(scope="module")
def segment():
    segmenter = Segmenter.load("road", threads=1)
    return lambda *inputs, out: segment_files(segmenter, inputs, out, with_overlay=True)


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


def test_bad_files_are_named_and_the_rest_go_on(tmp_path):
    picture(tmp_path / "in/Zoë [red] 1.5.JPG")
    for name in ("bad.png", "bad.mp4", "._hidden.jpg", "notes.txt"):
        (tmp_path / "in" / name).write_text("text")
    command = [sys.executable, "-m", "upconv", "segment", "road", "in", "absent.jpg", "--out", "out"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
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
    assert len(list(read_video(tmp_path / "out/overlays/clip.mp4"))) == 2
