import json

import cv2
import numpy as np
import pytest
import torch
import yaml
from PIL import Image
from typer.testing import CliRunner

from upconv import UpconvError
from upconv.cli import app
from upconv.datasets.leeds_sports import draw_strokes
from upconv.taxonomy import PARTS
from upconv.training import export, loop
from upconv.training.batches import Batches
from upconv.training.checkpoint import Checkpoint, build_network
from upconv.training.config import Config, read_config
from upconv.training.loss import set_loss, side_loss

CLASSES = ["background", "left_hand", "right_hand"]
SETTINGS = {
    "classes": CLASSES,
    "input_size": [64, 64],
    "crop_size": [64, 64],
    "network": {"encoder": "test_resnet", "pretrained": False, "widths": [16, 16, 16, 16], "dropout": 0.1},
    "sources": [{"dataset": "folder", "folder": "hands", "mirror": 0, "hue_deg": 0}],
    "steps": 4,
    "batch_size": 4,
    "learning_rate": 0.01,
}


def config(**changes):
    return Config.model_validate(SETTINGS | changes)


@pytest.fixture
def hands(tmp_path):
    """A folder dataset of discs: a red left hand, left of a green right hand."""
    root, rng = tmp_path / "hands", np.random.default_rng(0)
    for folder in ("images", "masks"):
        (root / folder).mkdir(parents=True)
    for index in range(8):
        mask = np.zeros((64, 64), np.uint8)
        for label, x in ((1, 18), (2, 46)):
            cv2.circle(mask, (x, int(rng.integers(14, 50))), 11, label, -1)
        Image.fromarray(mask).save(root / f"masks/{index}.png")
        Image.fromarray(np.uint8([[40, 40, 40], [220, 40, 40], [40, 220, 40]])[mask]).save(root / f"images/{index}.JPG")
    (root / "classes.txt").write_bytes("\r\n".join([*CLASSES, "", ""]).encode("utf-8-sig"))
    return root


def upconv(*arguments):
    assert CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).exit_code == 0


def test_a_model_trained_on_a_folder_exports_and_scores_well_on_it(hands, tmp_path):
    (tmp_path / "hands.yaml").write_text(yaml.safe_dump(SETTINGS | {"steps": 60}))
    upconv("train", tmp_path / "hands.yaml", "--data", tmp_path, "--out", tmp_path / "run")
    upconv("export", tmp_path / "run/checkpoint.pt", "--out", tmp_path / "hands.onnx")
    upconv("evaluate", tmp_path / "hands.onnx", "--dataset", "folder", "--root", hands, "--json", tmp_path / "s.json")
    assert json.loads((tmp_path / "s.json").read_text())["mean_iou_without_background"] > 70


def test_an_interrupted_run_resumes_to_the_same_weights(hands, tmp_path, monkeypatch):
    whole = Checkpoint.load(loop.train(config(), tmp_path, tmp_path / "whole"))
    batch, drawn = Batches.batch, []

    def interrupt_once(self, step):
        drawn.append(step)
        if drawn == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return batch(self, step)

    monkeypatch.setattr(loop, "SAVE_EVERY_STEPS", 2)
    monkeypatch.setattr(Batches, "batch", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        loop.train(config(), tmp_path, tmp_path / "cut")
    resumed = Checkpoint.load(loop.train(config(), tmp_path, tmp_path / "cut"))
    assert drawn == [0, 1, 2, 3, 2, 3]
    torch.testing.assert_close(resumed.averaged_weights, whole.averaged_weights)
    with pytest.raises(UpconvError, match="another config"):
        loop.train(config(seed=1), tmp_path, tmp_path / "cut")


def test_a_run_starts_from_a_checkpoint_of_other_classes_and_keeps_frozen_layers(hands, tmp_path):
    first = loop.train(config(), tmp_path, tmp_path / "first")
    other = config(classes=["background", "arms"], frozen=["head"], seed=1)
    second = loop.train(other, tmp_path, tmp_path / "second", start_from=first)
    before, after = Checkpoint.load(first).averaged_weights, Checkpoint.load(second).weights
    assert torch.equal(before["head.0.0.weight"], after["head.0.0.weight"])
    assert len(after["classifier.bias"]) == 2


def test_an_export_that_differs_from_torch_is_not_written(hands, tmp_path, monkeypatch):
    checkpoint, write = loop.train(config(), tmp_path, tmp_path / "run"), export._write
    monkeypatch.setattr(export, "_write", lambda model, info, path: write(model[0], info, path))
    with pytest.raises(UpconvError, match="differs from torch"):
        export.export(checkpoint, tmp_path / "model.onnx")
    assert not list(tmp_path.glob("*.onnx"))


def test_opening_a_checkpoint_runs_no_code(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"format_version": Touch()}, tmp_path / "bad.pt")
    with pytest.raises(UpconvError, match="not a checkpoint"):
        Checkpoint.load(tmp_path / "bad.pt")
    assert not (tmp_path / "ran").exists()


def test_a_mirrored_crop_swaps_sides(hands, tmp_path):
    source = SETTINGS["sources"][0] | {"mirror": 1}
    rgb, targets = Batches(config(sources=[source], batch_size=16), tmp_path).batch(0)
    red, green, _ = rgb[targets == CLASSES.index("right_hand")].mean(0)
    assert red > green + 50
    assert np.nonzero(targets == 1)[2].mean() < np.nonzero(targets == 2)[2].mean()


def test_a_coarse_label_accepts_either_side_and_an_unlabelled_pixel_anything():
    membership = torch.tensor([[1.0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1]])

    def loss(predicted, target):
        scores = 30 * torch.eye(3)[predicted].view(1, 3, 1, 1)
        return set_loss(scores, torch.full((1, 2, 2), target, dtype=torch.uint8), membership, 0.5).item()

    assert max(loss(1, 3), loss(2, 3), loss(1, 1), loss(0, 255)) < 1e-3
    assert min(loss(0, 3), loss(2, 1)) > 10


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


def test_a_misspelt_key_is_named(tmp_path):
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(SETTINGS | {"sources": [{"dataset": "camvid", "wieght": 2}]}))
    with pytest.raises(UpconvError, match=r"sources\.0\.wieght: unknown key"):
        read_config(tmp_path / "c.yaml")


def test_the_shipped_configs_are_valid(root):
    assert {read_config(path).classes for path in (root / "models").glob("*.yaml")} == {"parts", "road"}


def test_the_network_takes_any_size_and_each_stage_doubles_the_resolution():
    for widths, cells in (([8, 8], (4, 7)), ([8] * 5, (25, 50))):
        network = build_network(config(network={"encoder": "test_resnet", "widths": widths}), pretrained=False)
        assert network.eval()(torch.zeros(1, 50, 100, 3)).shape == (1, 3, *cells)


def test_joints_become_sided_strokes_and_the_rest_stays_unlabelled():
    joints = np.zeros((14, 3))
    joints[[6, 7]] = [10, 10, 1], [10, 50, 1]  # the right wrist and elbow
    joints[[10, 11]] = [50, 40, 1], [0, 40, 1]  # the left elbow and wrist, across them
    ids = draw_strokes(joints, (60, 60))
    assert [PARTS[ids[25, 9]], PARTS[ids[39, 30]]] == ["right_lower_arm", "left_lower_arm"]
    assert ids[39, 9] == ids[5, 50] == 255
    assert len(np.unique(ids)) == 3


def test_calling_a_limb_right_both_in_a_crop_and_in_its_mirror_image_is_penalised(hands, tmp_path):
    rgb, targets = Batches(config(side_weight=1), tmp_path).batch(0)
    np.testing.assert_array_equal(rgb[4:], rgb[:4, :, ::-1])
    true_sides = 9 * torch.eye(3)[torch.from_numpy(targets).long()].permute(0, 3, 1, 2)
    all_right = 9 * torch.eye(3)[2 * torch.from_numpy(targets > 0).long()].permute(0, 3, 1, 2)
    assert side_loss(true_sides, CLASSES) < 0.01 < 0.5 < side_loss(all_right, CLASSES)
