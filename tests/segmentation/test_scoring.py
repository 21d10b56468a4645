import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from upconv import Segmenter, UpconvError
from upconv.evaluation import evaluate, labels_told_apart, mirror_and_move
from upconv.evaluation.kitti import curve_scores
from upconv.evaluation.pixels import PixelCounts
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import PARTS, PARTS_4, PARTS_6, ROAD, SCENE, SCENE_11


def result_of(labels, classes, confidence=1.0):
    labels = np.array(labels)
    chosen = labels == np.arange(len(classes))[:, None, None]
    planes = np.where(chosen, confidence, (1 - confidence) / (len(classes) - 1))
    return Segmentation(classes, planes.astype(np.float32), labels.shape[::-1])


@given(st.integers(0, 999))
def test_iou_is_the_overlap_of_masks_over_all_frames(seed):
    predicted, truth = np.random.default_rng(seed).integers(0, 3, (2, 4, 6, 6), np.uint8)
    truth[:, 0] = 255
    counts = PixelCounts(ROAD)
    for labels, true in zip(predicted, truth, strict=True):
        counts.add(result_of(labels, ROAD), true)
    ours, theirs = predicted[:, 1:] == 2, truth[:, 1:] == 2
    assert counts.iou()["ego_lane"] == pytest.approx(100 * (ours & theirs).sum() / (ours | theirs).sum())


def test_finer_classes_are_merged_and_coarser_ones_refused():
    counts = PixelCounts(PARTS_6)
    counts.add(result_of([[PARTS.index("left_hand"), PARTS.index("right_lower_arm")]], PARTS), np.uint8([[4, 4]]))
    assert counts.iou() == {"lower_arms": 100}
    with pytest.raises(UpconvError, match="cannot tell"):
        PixelCounts(PARTS).add(result_of([[0]], PARTS_6), np.uint8([[0]]))


def test_side_accuracy_counts_only_limbs_given_the_right_part():
    left, right = PARTS.index("left_hand"), PARTS.index("right_hand")
    counts = PixelCounts(PARTS)
    counts.add(result_of([[left, left, left, right, 1, 1]], PARTS), np.uint8([[left] * 5 + [1]]))
    assert counts.side_accuracy() == 75


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    counts = PixelCounts(ROAD)
    counts.add(result_of([[1, 1, 1, 1, 0]], ROAD, confidence=0.95), np.uint8([[1, 1, 1, 0, 0]]))
    assert counts.calibration_error() == pytest.approx(95 - 75, abs=0.01)


def test_a_merged_label_is_as_confident_as_its_classes_together():
    counts = PixelCounts(ROAD[:2])
    counts.add(Segmentation(ROAD, np.float32([0.1, 0.5, 0.4]).reshape(3, 1, 1), (2, 1)), np.uint8([[1, 0]]))
    assert counts.calibration_error() == pytest.approx(90 - 50, abs=0.01)


@given(st.integers(0, 999))
def test_rates_and_merged_scores_agree_with_counting_masks(seed):
    predicted, truth = np.random.default_rng(seed).integers(0, 19, (2, 30, 30), np.uint8)
    counts = PixelCounts(SCENE)
    counts.add(result_of(predicted, SCENE), truth)
    ours, theirs = (np.isin(np.array(SCENE)[ids], ["car", "truck", "bus", "train"]) for ids in (predicted, truth))
    scores = counts.merged(SCENE_11).scores()
    expected = {
        "iou": ours[ours | theirs] & theirs[ours | theirs],
        "precision": theirs[ours],
        "recall": ours[theirs],
        "fpr": ours[~theirs],
        "fnr": ~ours[theirs],
    }
    for name, hits in expected.items():
        assert scores[name]["vehicles"] == pytest.approx(100 * hits.mean())


def test_a_coarser_model_is_scored_on_its_own_classes():
    labels, table = labels_told_apart(PARTS_6, PARTS_4)
    assert (labels, table[:7].tolist(), table[255]) == (PARTS_4, [0, 1, 2, 3, 3, 4, 4], 255)
    assert labels_told_apart(SCENE_11, ROAD)[0] == ("background", "road")
    assert labels_told_apart(SCENE_11, SCENE)[0] == SCENE_11


def test_a_moved_picture_keeps_its_labels_on_it_with_sides_swapped():
    rgb, truth = np.zeros((10, 10, 3), np.uint8), np.zeros((10, 10), np.uint8)
    rgb[2, 1], truth[2, 1] = 255, PARTS.index("left_hand")
    rgb, truth = mirror_and_move(rgb, truth, PARTS, np.random.default_rng(0))
    assert truth.shape == (13, 16)
    assert truth[rgb[..., 0] == 255].tolist() == [PARTS.index("right_hand")]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 255)), min_size=1))
def test_max_f_is_the_best_f1_of_any_threshold(cells):
    true, level = np.array(cells, int).T
    counts = np.zeros((2, 256), int)
    np.add.at(counts, (true, level), 1)
    best = max(2 * true[level >= t].sum() / (true.sum() + (level >= t).sum()) for t in level)
    assert curve_scores(counts)["max_f"] == pytest.approx(100 * best)


def test_kitti_is_scored_by_ground_area(tmp_path):
    """A camera 1.5 m up sees road everywhere but is told that it ends at 26 m: half of the 6 to 46 m that count."""
    focal, horizon = 400, 10
    truth = np.zeros((120, 1400, 3), np.uint8)
    truth[..., 0] = 255
    truth[: horizon + round(focal * 1.5 / 26) - 1, :, 2] = 255
    for name in ("image_2/uu_000000.png", "gt_image_2/uu_road_000000.png", "calib/uu_000000.txt"):
        (path := tmp_path / "training" / name).parent.mkdir(parents=True)
        Image.fromarray(truth).save(path, "png")
    path.write_bytes(
        b"P2: 400 0 700 0 0 400 10 0 0 0 1 0\r\n\r\nR0_rect: 1 0 0 0 1 0 0 0 1\r\n"
        b"Tr_cam_to_road: 1 0 0 0 0 1 0 -1.5 0 0 1 0\r\n"
    )
    scores = evaluate(lambda rgb: result_of(np.ones(rgb.shape[:2]), ROAD), "kitti_road", tmp_path, "val")
    assert scores["max_f"] == scores["uu_road_max_f"] == pytest.approx(100 * 2 / 3, abs=0.5)


@pytest.mark.parametrize(
    ("model", "dataset", "moved", "measure", "floor"),
    [
        ("parts", "freiburg_sitting", False, "mean_iou", 70),
        ("parts", "freiburg_sitting", True, "mean_iou", 69),
        ("road", "kitti_road", False, "max_f", 94.7),
        ("road", "camvid", False, "mean_iou", 93),
        ("scene", "kitti_semantics", False, "mean_iou_11", 59),
    ],
)
def test_the_shipped_models_keep_their_accuracy(data, model, dataset, moved, measure, floor):
    assert evaluate(Segmenter.load(model, 1), dataset, data / dataset, "val", moved)[measure] >= floor
