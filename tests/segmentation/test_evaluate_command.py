import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from test_datasets import put
from typer.testing import CliRunner

from upconv import UpconvError
from upconv.benchmark import avx2_environment
from upconv.cli import app
from upconv.evaluation import evaluate
from upconv.evaluation.kitti import write_submission
from upconv.evaluation.pixels import PixelCounts
from upconv.evaluation.report import WORST_FRAMES, Report, outcomes
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import ROAD

CALIBRATION = "P2: 40 0 70 0 0 40 1 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\nTr_cam_to_road: 1 0 0 0 0 1 0 -1.5 0 0 1 0"


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments), "--threads", "1"], catch_exceptions=False).output


@pytest.fixture
def kitti(tmp_path):
    picture = np.full((12, 140, 3), (255, 0, 255), np.uint8)
    for folder in ("training", "testing"):
        for stem in ("um_000003", "uu_000000"):
            put(tmp_path / folder / f"image_2/{stem}.png", picture)
            put(tmp_path / folder / f"calib/{stem}.txt", CALIBRATION)
    for stem in ("um_road_000003", "um_lane_000003", "uu_road_000000"):
        put(tmp_path / f"training/gt_image_2/{stem}.png", picture)
    return tmp_path


def lane_on_the_left(rgb):
    planes = np.zeros((3, *rgb.shape[:2]), np.float32)
    planes[0, :, 69:], planes[1, :, :69], planes[2, :, :69] = 1, 0.2, 0.8
    return Segmentation(ROAD, planes, rgb.shape[1::-1])


def test_the_table_the_json_and_the_report_hold_the_same_figures(kitti):
    files = kitti / "out/scores.json", kitti / "out/report.html"
    table = run("road", "--dataset", "kitti_road", "--root", kitti, "--json", files[0], "--report", files[1])
    scores, page = json.loads(files[0].read_text()), files[1].read_text()
    assert re.search(rf"ego_lane +{scores['ego_lane_max_f']:.2f}", table)
    assert f"<td>urban_road</td><td>{scores['max_f']:.2f}</td>" in page
    assert page.count("data:image/jpeg") == 2 * 3


def test_a_submission_needs_no_labels_and_has_the_benchmark_s_names(kitti):
    run("road", "--dataset", "kitti_road", "--root", kitti, "--split", "testing", "--submission", kitti / "out")
    names = sorted(path.name for path in (kitti / "out").iterdir())
    assert names == ["um_lane_000003.png", "um_road_000003.png", "uu_road_000000.png"]


def test_a_submission_shows_confidence_from_above(kitti):
    write_submission(lane_on_the_left, kitti, "testing", kitti / "out")
    road, lane = (np.asarray(Image.open(kitti / f"out/um_{kind}_000003.png")) for kind in ("road", "lane"))
    assert (road.shape, road.dtype) == ((800, 400), np.uint8)
    assert (road[:, :200] == 255).all() and (lane[:, :200] == 204).all() and not road[:, 200:].any()


def test_a_submission_never_replaces_the_labels_that_share_its_names(kitti):
    with pytest.raises(UpconvError, match="would be lost"):
        write_submission(lane_on_the_left, kitti, "val", kitti / "training/gt_image_2")
    assert {Image.open(path).size for path in (kitti / "training/gt_image_2").iterdir()} == {(140, 12)}


def test_a_missing_calibration_is_named(kitti):
    (kitti / "training/calib/uu_000000.txt").unlink()
    with pytest.raises(UpconvError, match=r"uu_000000\.txt: is missing"):
        evaluate(lane_on_the_left, "kitti_road", kitti, "val")


def test_errors_are_right_missed_or_false():
    right, missed, false = outcomes(np.uint8([1, 1, 1, 0, 0, 255]), np.uint8([1, 0, 2, 1, 0, 1]), ROAD)
    assert [np.flatnonzero(mask).tolist() for mask in (right, missed, false)] == [[0], [1, 2], [3]]


def test_the_report_shows_the_worst_frames_first_and_names_stay_text(tmp_path):
    report, truth = Report(), np.ones((1, 12), np.uint8)
    for wrong in np.random.default_rng(0).permutation(12):
        predicted = np.uint8([np.arange(12) >= wrong])
        report.consider(f"<b>{wrong}", np.zeros((1, 12, 3), np.uint8), truth, predicted, ("background", "<cup>"))
    report.counts = PixelCounts(("background", "<cup>"))
    report.counts.confusion += 1
    report.write(tmp_path / "report.html", "<script>", {"dataset": "folder"})
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r"<h3>&lt;b&gt;(\d+)", page) == [str(11 - rank) for rank in range(WORST_FRAMES)]
    assert "<script>" not in page and "<cup>" not in page


def test_depth_is_scored_on_the_lidar_s_points_with_the_drive_s_focal_length(tmp_path):
    put(tmp_path / "day/drive_sync/image_02/data/0000000000.png", np.zeros((1, 4, 3), np.uint8))
    put(tmp_path / "day/drive_sync/image_02/timestamps.txt", "2011-09-26 13:02:25.961178112\n")
    put(tmp_path / "day/calib_cam_to_cam.txt", "S_rect_02: 4 1\nP_rect_02: 500 0 2 0 0 500 0 0 0 0 1 0\n")
    put(tmp_path / "lidar_depth_image_02/0000000000.png", 256 * np.uint16([[0, 10, 20, 100]]))
    ten_metres = Segmentation(ROAD, np.ones((3, 1, 1), np.float32) / 3, (4, 1), np.float32([[10 / 500]]))
    scores = evaluate(lambda rgb: ten_metres, "kitti_raw", tmp_path, "val")
    figures = [scores[name] for name in ("lidar_points", "abs_rel", "rmse_m", "delta_1_25")]
    assert figures == pytest.approx([2, 25, 50**0.5, 50])


def test_the_benchmark_s_avx2_setting_reaches_the_network_and_the_libraries():
    script = """
import cv2, numpy
from upconv.inference import model_file, runtimes
runtime, batch = runtimes.OpenVino(model_file.find_model("road"), 1, PERF_COUNT=True), numpy.zeros((1, 32, 32, 3), "u1")
runtime(batch)
print([step.exec_type for step in runtime._request_for(batch.shape).profiling_info if "Conv" in step.node_type])
print(numpy.show_config(mode="dicts")["SIMD Extensions"].get("found"))
print([name for name in cv2.getCPUFeaturesLine().split() if not name.endswith("?")])
"""
    used = subprocess.check_output([sys.executable, "-c", script], env=os.environ | avx2_environment(), text=True)
    assert "avx2" in used and not re.search("avx512|amx|x86_v4", used.lower())
