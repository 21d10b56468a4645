from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_camera import BOXES, header, person_labels

from part_seg_node.parts import find_parts
from upconv.taxonomy import PARTS, UNLABELLED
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


def test_two_heads_close_together_are_two_people():
    heads = [part.centroid_px for part in parts_of(person_labels(0, 36)) if part.name == "head"]
    assert sorted(heads) == [(54.5, 34.5), (90.5, 34.5)]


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
