"""What a network is shown, and what it is held to."""

import math

import numpy as np
import pytest
import torch
import yaml
from PIL import Image
from toy_training import CLASSES, SETTINGS, SOURCE, TINY, config, write_hands

from upconv import UpconvError
from upconv.datasets import Dataset, open_dataset
from upconv.datasets.leeds_sports import draw_strokes
from upconv.taxonomy import PARTS, PARTS_6, UNLABELLED
from upconv.training.batches import Batches
from upconv.training.config import read_config
from upconv.training.lifting import LABELS, lift
from upconv.training.loss import depth_loss, set_loss, side_loss

PLAIN = SOURCE | {"zoom": [1, 1], "stretch": 0, "lighting": False}


@pytest.fixture
def hands(tmp_path):
    return write_hands(tmp_path / "hands")


def test_a_mirrored_crop_swaps_sides(hands, tmp_path):
    batch = Batches(config(sources=[SOURCE | {"mirror": 1}], batch_size=16), tmp_path).batch(0)
    red, green, _ = batch.rgb[batch.targets == CLASSES.index("right_hand")].mean(0)
    assert red > green + 50
    assert np.nonzero(batch.targets == 1)[2].mean() < np.nonzero(batch.targets == 2)[2].mean()


def test_a_source_is_drawn_only_during_its_part_of_the_run(hands, tmp_path):
    write_hands(tmp_path / "swapped", ["right_hand", "left_hand", "background"])
    sources = [PLAIN | {"during": [0, 0.5]}, PLAIN | {"folder": "swapped", "during": [0.5, 1]}]
    batches = Batches(config(sources=sources), tmp_path)
    assert [np.median(batches.batch(step).targets) for step in range(4)] == [0, 0, 2, 2]
    with pytest.raises(ValueError, match=r"no source is drawn from 0\.5"):
        config(sources=sources[:1])


def test_an_object_crop_holds_one_object_and_its_margin(hands, tmp_path):
    batch = Batches(config(sources=[PLAIN | {"objects": 1, "object_margin_px": 2}], batch_size=16), tmp_path).batch(0)
    assert {tuple(np.unique(targets)) for targets in batch.targets} == {(0, 1, UNLABELLED), (0, 2, UNLABELLED)}
    assert (batch.targets != UNLABELLED).sum((1, 2)).max() <= (23 + 2 * 2 + 1) ** 2


def test_a_near_share_thins_the_labels_below_the_far_end(hands, tmp_path):
    for path in (hands / "masks").iterdir():
        Image.fromarray(np.repeat(np.uint8([0, 1]), [16 * 64, 48 * 64]).reshape(64, 64)).save(path)
    labelled = Batches(config(sources=[PLAIN | {"near_share": 0.2}]), tmp_path).batch(0).targets != UNLABELLED
    assert labelled[:, 18:22].mean() > 0.9
    assert labelled[:, 48:].mean() == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize("mixing", [{"splice": 1}, {"graft": 1, "grafted": ["left_hand"]}], ids=["splice", "graft"])
def test_labels_go_with_the_pixels_that_come_from_another_crop(hands, tmp_path, mixing):
    alone, mixed = (
        Batches(config(sources=[PLAIN | {"objects": 1} | extra], batch_size=16), tmp_path).batch(0)
        for extra in ({}, mixing)
    )
    assert (changed := alone.targets != mixed.targets).mean() > 0.01
    assert ((mixed.rgb[..., 0] > 130) == (mixed.targets == CLASSES.index("left_hand")))[changed].mean() > 0.9
    if "graft" in mixing:
        assert set(mixed.targets[changed]) == {CLASSES.index("left_hand")}


def test_a_graft_needs_a_known_class_and_a_source_to_take_it_from(hands, tmp_path):
    with pytest.raises(ValueError, match="grafted: foot is none"):
        config(sources=[PLAIN | {"graft": 1, "grafted": ["foot"]}])
    with pytest.raises(UpconvError, match="no source with `objects`"):
        Batches(config(sources=[PLAIN | {"graft": 1, "grafted": ["left_hand"]}]), tmp_path)


def test_shadows_darken_a_part_of_a_crop_and_leave_its_labels(hands, tmp_path):
    lit, shaded = (Batches(config(sources=[PLAIN | {"shadows": n}], batch_size=16), tmp_path).batch(0) for n in (0, 1))
    np.testing.assert_array_equal(lit.targets, shaded.targets)
    assert 0.1 < (shaded.rgb[..., 1] < 0.7 * lit.rgb[..., 1]).mean() < 0.6


def test_enlarging_a_crop_brings_its_depth_nearer(hands, tmp_path, monkeypatch):
    monkeypatch.setattr(Dataset, "read_depth", lambda *_: np.full((64, 64), 0.02, np.float32))
    network = TINY | {"architecture": "scale_net"}
    batch = Batches(config(network=network, sources=[PLAIN | {"zoom": [2, 2]}]), tmp_path).batch(0)
    np.testing.assert_allclose(np.exp(batch.log_metres_per_pixel), 0.01, rtol=1e-5)


def test_unknown_depth_costs_nothing():
    known = torch.tensor([[[math.nan, 3.0]]])
    assert depth_loss(torch.tensor([[[[9.0, 1.0]]]]), known).item() == 4


def test_a_coarse_label_accepts_either_side_and_an_unlabelled_pixel_anything():
    membership = torch.tensor([[1.0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1]])

    def loss(predicted, target):
        scores = 30 * torch.eye(3)[predicted].view(1, 3, 1, 1)
        return set_loss(scores, torch.full((1, 2, 2), target, dtype=torch.uint8), membership, 0.5).item()

    assert max(loss(1, 3), loss(2, 3), loss(1, 1), loss(0, 255)) < 1e-3
    assert min(loss(0, 3), loss(2, 1)) > 10


def test_with_plain_labels_the_loss_is_cross_entropy():
    generator = torch.Generator().manual_seed(0)
    scores, targets = torch.randn(2, 3, 4, 5, generator=generator), torch.randint(3, (2, 4, 5), generator=generator)
    expected = torch.nn.functional.cross_entropy(scores, targets)
    torch.testing.assert_close(set_loss(scores, targets.byte(), torch.eye(3), 0), expected)


def test_calling_a_limb_right_both_in_a_crop_and_in_its_mirror_image_is_penalised(hands, tmp_path):
    batch = Batches(config(side_weight=1), tmp_path).batch(0)
    np.testing.assert_array_equal(batch.rgb[4:], batch.rgb[:4, :, ::-1])
    true_sides = 9 * torch.eye(3)[torch.from_numpy(batch.targets).long()].permute(0, 3, 1, 2)
    all_right = 9 * torch.eye(3)[2 * torch.from_numpy(batch.targets > 0).long()].permute(0, 3, 1, 2)
    assert side_loss(true_sides, CLASSES) < 0.01 < 0.5 < side_loss(all_right, CLASSES)


@pytest.mark.parametrize(
    ("mask", "message"),
    [(None, "no files for frame '3'"), (np.zeros((9, 8)), "is 8×9"), (np.full((64, 64), 7), r"3\.png: has id 7")],
)
def test_a_bad_label_is_named_before_training(hands, tmp_path, mask, message):
    (hands / "masks/3.png").unlink()
    if mask is not None:
        Image.fromarray(mask.astype(np.uint8)).save(hands / "masks/3.png")
    with pytest.raises(UpconvError, match=message):
        Batches(config(), tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sources": [{"dataset": "camvid", "wieght": 2}]}, r"sources\.0\.wieght: unknown key"),
        ({"network": {"architecture": "part_net", "widths": [8]}}, "widths: unknown key"),
        ({"network": {"architecture": "partnet"}}, "architecture must be refinement, fcn_8s"),
        ({"extends": "c.yaml"}, "extends itself"),
    ],
)
def test_a_fault_in_a_config_is_named(tmp_path, change, message):
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(SETTINGS | change))
    with pytest.raises(UpconvError, match=message):
        read_config(tmp_path / "c.yaml")


def test_a_repeated_key_is_named(tmp_path):
    (tmp_path / "c.yaml").write_text("classes: road\nsources:\n  - {dataset: camvid, weight: 1, weight: 2}")
    with pytest.raises(UpconvError, match="line 3: 'weight' is set twice"):
        read_config(tmp_path / "c.yaml")


def test_a_config_changes_the_one_that_it_extends(tmp_path):
    (tmp_path / "base.yaml").write_text(yaml.safe_dump(SETTINGS))
    (tmp_path / "c.yaml").write_text("extends: base.yaml\nsteps: 9\nnetwork: {dropout: 0.3}")
    assert read_config(tmp_path / "c.yaml") == config(steps=9, network=SETTINGS["network"] | {"dropout": 0.3})


def test_every_config_of_the_project_makes_a_network_that_has_its_frozen_layers(root):
    configs = [read_config(path) for path in (root / "models").rglob("*.yaml")]
    assert len({each.network.architecture for each in configs}) == 6
    for network, frozen in {(each.network, each.frozen) for each in configs}:
        with torch.device("meta"):
            layers = [name for name, _ in network.build(3, pretrained=False).named_modules()]
        assert [name for name in frozen if not any(layer.endswith(name) for layer in layers)] == []


def test_joints_become_sided_strokes_and_the_rest_stays_unlabelled():
    joints = np.zeros((14, 3))
    joints[[6, 7]] = [10, 10, 1], [10, 50, 1]  # the right wrist and elbow
    joints[[10, 11]] = [50, 40, 1], [0, 40, 1]  # the left elbow and wrist, across them
    ids = draw_strokes(joints, (60, 60))
    assert [PARTS[ids[25, 9]], PARTS[ids[39, 30]]] == ["right_lower_arm", "left_lower_arm"]
    assert ids[39, 9] == ids[5, 50] == 255
    assert len(np.unique(ids)) == 3


def test_lifting_cuts_a_limb_at_the_wrist_and_leaves_one_far_from_any_bone_unsided():
    ids, joints = np.zeros((60, 90), np.uint8), np.zeros((39, 2))
    ids[5:55, 8:13] = ids[5:55, 78:83] = PARTS_6.index("lower_arms")
    joints[[13, 15, 19]] = [10, 5], [10, 40], [10, 54]  # the left elbow, wrist and finger
    lifted = lift(ids, [joints])
    assert [LABELS[lifted[at]] for at in ((20, 10), (50, 10), (20, 80))] == [
        "left_lower_arm",
        "left_hand",
        "lower_arms",
    ]


def test_rooms_are_all_background_and_a_house_is_in_one_split(tmp_path):
    (tmp_path / "Houses Dataset").mkdir()
    for name in ("9_bedroom", "10_bedroom", "10_kitchen"):
        Image.new("RGB", (8, 6), "red").save(tmp_path / f"Houses Dataset/{name}.jpg")
    val = open_dataset("houses", tmp_path, "val")
    assert [frame.picture.stem for frame in val.frames] == ["10_bedroom", "10_kitchen"]
    np.testing.assert_array_equal(val.read(val.frames[0])[1], np.zeros((6, 8)))
