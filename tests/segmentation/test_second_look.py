import cv2
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from upconv import Segmenter
from upconv.inference.model_file import ModelInfo

CLASSES = ("background", "left_hand", "right_hand")
TWO_LOOKS, ONE_LOOK = ModelInfo(CLASSES, (448, 352), (288, 320)), ModelInfo(CLASSES, (448, 352))


class RedThings:
    """Finds red, and calls what is to the right of its middle the left hand, as for someone who faces the camera."""

    def __init__(self):
        self.shapes = []

    def __call__(self, batch):
        self.shapes.append(batch.shape[1:3])
        red = ((batch[0, ..., 0].astype(np.float32) - batch[0, ..., 1]) / 255).clip(0, 1)
        red = cv2.resize(red, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        columns = np.arange(red.shape[1])
        is_left = columns > (red.sum(0) @ columns) / max(red.sum(), 1e-9)
        return [np.float32([[1 - red, red * is_left, red * ~is_left]])]


def with_discs(size, *discs):
    rgb = np.zeros((*size[::-1], 3), np.uint8)
    for x, y, radius in discs:
        cv2.circle(rgb, (x, y), radius, (255, 0, 0), cv2.FILLED)
    return rgb


def iou(result, rgb):
    found, true = result.probability("background") < 0.5, rgb[..., 0] > 0
    return (found & true).sum() / (found | true).sum()


@given(st.integers(300, 1500), st.integers(300, 900), st.floats(0, 1), st.floats(0, 1), st.floats(0.08, 0.15))
def test_a_thing_keeps_its_place_wherever_it_is_in_a_picture_of_any_shape(width, height, across, down, share):
    rgb = with_discs((width, height), (int(across * width), int(down * height), int(share * min(width, height))))
    result = Segmenter(RedThings(), TWO_LOOKS)(rgb)
    assume(result.window)
    assert iou(result, rgb) > 0.9
    planes = np.stack([result.probability(name) for name in CLASSES])
    np.testing.assert_allclose(planes.sum(0), 1, atol=1e-3)
    np.testing.assert_allclose(result.confidence, planes.max(0), atol=1e-3)


def test_the_mirrored_look_keeps_the_sides():
    labels = Segmenter(RedThings(), TWO_LOOKS)(with_discs((640, 480), (200, 300, 60))).labels
    assert [CLASSES[labels[300, column]] for column in (160, 240)] == ["right_hand", "left_hand"]


def test_a_distant_thing_is_seen_in_more_detail():
    rgb = with_discs((1280, 720), (900, 200, 60))
    rgb[:220, np.arange(1280) % 20 < 6] = 0  # gaps thinner than a cell of the whole picture's grid
    assert iou(Segmenter(RedThings(), TWO_LOOKS)(rgb), rgb) > iou(Segmenter(RedThings(), ONE_LOOK)(rgb), rgb) + 0.05


class UprightPeople:
    """Finds a red torso and green legs, but tells left leg from right only in someone who is upright."""

    classes = ("background", "torso", "left_upper_leg", "right_upper_leg")

    def __call__(self, batch):
        small = cv2.resize(batch[0], None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        torso, legs = (small[..., :2] > 200).transpose(2, 0, 1)
        (torso_row, _), (legs_row, middle) = (np.argwhere(mask).mean(0) for mask in (torso, legs))
        is_left = (np.arange(legs.shape[1]) > middle) | (legs_row < torso_row + 3)
        return [np.float32([[~(torso | legs), torso, legs & is_left, legs & ~is_left]])]


@pytest.mark.parametrize("turns", range(4))
def test_someone_who_lies_any_way_round_gets_the_sides_of_someone_upright(turns):
    rgb = np.zeros((480, 640, 3), np.uint8)
    rgb[100:240, 150:250, 0] = rgb[240:400, 150:250, 1] = 255
    segmenter = Segmenter(UprightPeople(), ModelInfo(UprightPeople.classes, (448, 352), (288, 320)))
    labels = np.rot90(segmenter(np.rot90(rgb, turns)).labels, -turns)
    assert [labels[170, 200], labels[320, 225], labels[320, 175]] == [1, 2, 3]


def test_a_speck_is_kept_but_does_not_widen_the_window():
    result = Segmenter(RedThings(), TWO_LOOKS)(with_discs((640, 480), (120, 240, 90), (600, 60, 10)))
    assert result.window.corners[1, 0] < 0.5
    assert result.labels[60, 600]


@pytest.mark.parametrize("discs", [[], [(320, 240, 190)], [(320, 240, 9)]], ids=["nothing", "near", "a fleck"])
def test_a_picture_with_nothing_distant_in_it_gets_one_look(discs):
    network = RedThings()
    assert Segmenter(network, TWO_LOOKS)(with_discs((640, 480), *discs)).labels.any() == bool(discs)
    assert len(network.shapes) == 1


@pytest.mark.parametrize("size", [(1, 1), (2, 3000), (3000, 2), (7, 5)])
def test_a_picture_with_fewer_pixels_than_cells_gets_labels(size):
    rgb = with_discs(size, (0, 0, max(size) // 3))
    labels = Segmenter(RedThings(), TWO_LOOKS)(rgb).labels
    assert labels.shape == rgb.shape[:2]
    assert labels[0, 0]
