from hypothesis import given
from hypothesis import strategies as st

from upconv.datasets.roads import KITTI_ROAD_LABELS
from upconv.taxonomy import PARTS, PARTS_4, PARTS_6, ROAD, SCENE, SCENE_11, compatible_ids, ids_within, mirrored


def test_a_mirror_swaps_the_twelve_sided_parts_and_nothing_else():
    assert mirrored("left_lower_arm") == "right_lower_arm"
    assert sorted(map(mirrored, PARTS)) == sorted(PARTS)
    assert [name for name in PARTS if mirrored(name) == name] == ["background", "head", "torso"]


@given(st.sampled_from(["", "left_", "right_", "left", "leftover_"]), st.text())
def test_two_mirrors_cancel(prefix, rest):
    assert mirrored(mirrored(prefix + rest)) == prefix + rest


@given(st.permutations(PARTS), st.sampled_from([PARTS, PARTS_6, PARTS_4, ("background", "person")]))
def test_each_part_merges_into_exactly_one_coarser_class(parts, coarser):
    assert sorted(index for ids in compatible_ids(coarser, parts) for index in ids) == list(range(15))
    assert all(len(ids) == 1 for ids in compatible_ids(parts, coarser))


def test_hands_merge_into_lower_arms():
    names = {PARTS[index] for index in ids_within("lower_arms", PARTS)}
    assert names == {"left_lower_arm", "left_hand", "right_lower_arm", "right_hand"}


def test_road_without_a_lane_label_may_be_the_ego_lane_but_other_lanes_may_not():
    assert compatible_ids(KITTI_ROAD_LABELS, ROAD) == [[0], [1, 2], [2], [1]]
    assert compatible_ids(("background", "road"), ROAD) == [[0], [1, 2]]
    assert compatible_ids(ROAD, ROAD) == [[0], [1], [2]]


@given(st.permutations(SCENE))
def test_each_scene_class_merges_into_exactly_one_of_camvid_s(classes):
    assert sorted(index for ids in compatible_ids(SCENE_11, classes) for index in ids) == list(range(19))


def test_background_is_whatever_the_other_side_has_no_name_for():
    assert compatible_ids(KITTI_ROAD_LABELS, SCENE) == [list(range(1, 19)), [0], [0], [0]]
    assert compatible_ids(SCENE, ROAD) == [[1, 2]] + [[0]] * 18


def test_a_misspelt_class_does_not_become_background():
    assert compatible_ids(("background", "car"), ("background", "cra")) == [[0], []]
