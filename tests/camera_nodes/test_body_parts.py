from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_camera import BOXES, header, person_labels

from upconv import Segmenter
from upconv.centroids import find_parts, parts_in
from upconv.datasets import open_dataset
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import PARTS, ROAD, UNLABELLED
from upconv_ros.pairing import HISTORY, PATIENCE_S, Pairing


def parts_of(labels):
    return find_parts(labels, np.ones(labels.shape, np.float32), PARTS)


@pytest.mark.parametrize("distance", [200, 95, 86], ids=["apart", "close", "touching"])
def test_two_people_give_two_sets(distance):
    parts = parts_of(person_labels(0, distance))
    for person in (0, 1):
        own = [part for part in parts if part.person == person]
        assert sorted(part.name for part in own) == sorted(BOXES)
        shifts = [part.centroid_px[0] - (BOXES[part.name][0] + BOXES[part.name][2] - 1) / 2 for part in own]
        assert min(np.abs(np.subtract(shifts, shift)).max() for shift in (0, distance)) < 2


def centroids(labels, name):
    return sorted(part.centroid_px for part in parts_of(labels) if part.name == name)


@pytest.mark.parametrize("distance", [36, 30], ids=["close", "touching"])
def test_two_heads_side_by_side_are_two_people(distance):
    found = centroids(person_labels(0, distance), "head")
    np.testing.assert_allclose(found, [(54.5, 34.5), (54.5 + distance, 34.5)], atol=3)


@given(st.integers(16, 24), st.floats(0.9, 1.1), st.integers(-8, 8), st.integers(0, 3))
def test_oval_heads_that_touch_are_two_people_however_the_camera_is_turned(radius, spacing, rise, turns):
    labels = np.zeros((300, 300), np.uint8)
    labels[105:250, 80:220] = PARTS.index("torso")
    centres = [(round(150 + side * spacing * radius), 90 + side * rise // 2) for side in (-1, 1)]
    for centre in centres:
        cv2.ellipse(labels, centre, (radius, radius * 4 // 3), 0, 0, 360, PARTS.index("head"), cv2.FILLED)
    found = [part.name for part in parts_of(np.rot90(labels, turns))]
    assert sorted(found) == ["head", "head", "torso", "torso"]


def test_a_head_with_a_long_neck_is_one_person():
    labels = person_labels(100)
    labels[50:75, 144:166] = PARTS.index("head")
    assert {part.person for part in parts_of(labels)} == {0}


def test_a_neighbour_whose_head_is_hidden_still_gets_a_set():
    labels = person_labels(0, 86)
    labels[:50, 100:] = 0
    np.testing.assert_allclose(centroids(labels, "torso"), [(54.5, 89.5), (140.5, 89.5)], atol=1)


def test_a_part_that_the_model_is_unsure_of_is_left_out_and_an_inner_point_avoids_doubt():
    labels = person_labels(0)
    confidence = np.where(labels == PARTS.index("head"), 0.5, 0.95).astype(np.float32)
    confidence[50:110] = np.where(labels[50:110] == PARTS.index("torso"), 0.55, 0.95)
    parts = {part.name: part for part in find_parts(labels, confidence, PARTS)}
    assert parts.keys() == BOXES.keys() - {"head"}
    assert parts["torso"].inner_px[1] >= 110 and parts["torso"].centroid_px == (54.5, 89.5)


def test_a_model_of_other_things_gets_one_entry_for_each_class():
    labels = np.zeros((40, 60), np.uint8)
    labels[20:, :10] = labels[20:, 50:] = 1
    (road,) = find_parts(labels, np.ones(labels.shape, np.float32), ROAD)
    assert (road.name, road.person, road.area_px, road.centroid_px) == ("road", None, 400, (29.5, 29.5))


@pytest.mark.parametrize("bar", [np.s_[30:36], np.s_[44:58], np.s_[120:135], np.s_[:, 150:160]])
def test_a_robot_arm_in_front_does_not_split_a_person(bar):
    labels = person_labels(100)
    labels[bar] = UNLABELLED
    labels[240:243, 300:303] = labels[180:184, 140:144] = PARTS.index("head")  # stray labels
    assert sorted((part.person, part.name) for part in parts_of(labels)) == [(0, name) for name in sorted(BOXES)]


def test_a_bent_part_s_inner_point_is_on_it_although_its_centroid_is_not():
    labels = np.zeros((1080, 1920), np.uint8)
    labels[100:900, 300:400] = labels[800:900, 300:1100] = PARTS.index("left_lower_arm")
    (part,) = parts_of(labels)
    rows, columns = np.nonzero(labels)
    assert part.centroid_px == pytest.approx((columns.mean(), rows.mean()), abs=4)
    assert part.area_px == pytest.approx(rows.size, rel=0.02)
    assert not labels[round(part.centroid_px[1]), round(part.centroid_px[0])]
    assert labels[part.inner_px[::-1]]


@given(st.integers(0, 99), st.integers(1, 40), st.integers(1, 40), st.floats(0, 1))
def test_every_inner_point_has_its_part_s_label(seed, height, width, share):
    random = np.random.default_rng(seed)
    blocks = random.integers(1, 4, (height, width), np.uint8) * (random.random((height, width)) < share)
    labels = blocks.repeat(5, 0).repeat(5, 1)
    assert all(PARTS[labels[part.inner_px[::-1]]] == part.name for part in parts_of(labels))


def test_a_large_picture_s_parts_need_its_confidence_only_where_they_are_measured():
    coarse = cv2.blur(np.eye(len(PARTS), dtype=np.float32)[person_labels(100)], (5, 5)).transpose(2, 0, 1).copy()
    result = Segmentation(PARTS, coarse, (1601, 1280))
    quick, full = parts_in(result), find_parts(result.labels, result.confidence, PARTS)
    assert len(quick) == len(BOXES)
    for first, second in zip(quick, full, strict=True):
        assert first.centroid_px == second.centroid_px
        assert first.confidence == pytest.approx(second.confidence, abs=0.005)
        assert first.inner_px == pytest.approx(second.inner_px, abs=3)


def test_97_percent_of_inner_points_lie_on_the_true_part_of_real_people(data):
    dataset, segmenter = open_dataset("freiburg_sitting", data / "freiburg_sitting", "val"), Segmenter.load("parts", 1)
    hits = [
        dataset.labels[truth[part.inner_px[::-1]]] == part.name
        for rgb, truth in map(dataset.read, dataset.frames)
        for part in parts_in(segmenter(rgb))
    ]
    assert np.mean(hits) >= 0.97 and len(hits) > 10 * len(dataset.frames)


def message(seconds):
    return SimpleNamespace(header=header(seconds))


def take(pairing, now_s=0.0):
    pair = pairing.take(now_s, partner_expected=True)
    return pair and tuple(each and each.header.stamp.sec for each in pair)


@given(st.integers(0, HISTORY - 2))
def test_depth_that_trails_by_some_frames_is_still_paired(lag):
    pairing, taken = Pairing(0.01), []
    for seconds in range(1, 21):
        pairing.add_image(message(seconds))
        taken.append(take(pairing))
        if seconds > lag:
            pairing.add_partner(message(seconds - lag))
            taken.append(take(pairing))
    assert list(filter(None, taken)) == [(seconds, seconds) for seconds in range(1, 21 - lag)]


def test_silent_depth_delays_one_image_only_and_is_awaited_again_once_it_is_back():
    pairing = Pairing(0.01)
    pairing.add_image(message(1))
    assert (take(pairing), take(pairing, PATIENCE_S)) == (None, (1, None))
    pairing.add_image(message(2))
    assert take(pairing) == (2, None)
    pairing.add_partner(message(2))
    pairing.add_image(message(3))
    assert take(pairing) is None
