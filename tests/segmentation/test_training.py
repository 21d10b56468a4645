"""Whole runs: training, resuming, fine-tuning and exporting."""

import json
import resource
import socket
import subprocess
import sys

import numpy as np
import pytest
import tensorboard.default
import torch
import yaml
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from toy_training import CLASSES, SETTINGS, TINY, config, upconv, write_hands

from upconv import Segmenter, UpconvError
from upconv.training import export, loop, onnx_file
from upconv.training.batches import Batches
from upconv.training.checkpoint import Checkpoint
from upconv.training.optimizer import learning_rate
from upconv.training.starting import open_trained


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_hands(tmp_path_factory.mktemp("data") / "hands").parent


@pytest.fixture(scope="module")
def trained(folder):
    """The folder of a finished run, with its model exported into it."""
    (folder / "hands.yaml").write_text(yaml.safe_dump(SETTINGS | {"steps": 60}))
    upconv("train", folder / "hands.yaml", "--data", folder, "--out", folder / "run")
    upconv("export", folder / "run/checkpoint.pt", "--out", folder / "run/hands.onnx")
    return folder / "run"


def iou(model, root, tmp_path):
    upconv("evaluate", model, "--dataset", "folder", "--root", root, "--json", tmp_path / "scores.json")
    return json.loads((tmp_path / "scores.json").read_text())["mean_iou_without_background"]


def test_a_model_trained_on_a_folder_exports_and_scores_well_on_it(trained, folder, tmp_path):
    assert iou(trained / "hands.onnx", folder / "hands", tmp_path) > 70


@pytest.mark.parametrize("room_bytes", [60, 20_000])
def test_a_full_disk_ends_training_with_one_line_and_no_checkpoint(folder, tmp_path, room_bytes):
    """The curves fill the smaller disk, and the checkpoint the larger. -B keeps cut-off bytecode out of the cache."""
    (tmp_path / "hands.yaml").write_text(yaml.safe_dump(SETTINGS | {"steps": 1}))
    run = subprocess.run(
        [sys.executable, "-Bm", "upconv", "train", "hands.yaml", "--data", folder, "--out", "run"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes)),
    )
    assert (run.returncode, run.stderr.rpartition(": ")[2]) == (1, "File too large\n")
    assert "Traceback" not in run.stderr
    assert not list(tmp_path.glob("run/*.pt"))


def test_an_export_can_hold_the_mean_of_two_models_weights(trained, tmp_path):
    checkpoint = Checkpoint.load(trained / "checkpoint.pt")
    bias = checkpoint.averaged_weights["classifier.bias"].clone()
    checkpoint.averaged_weights["classifier.bias"] += 2
    checkpoint.save(tmp_path / "moved.pt")
    upconv("export", tmp_path / "moved.pt", "--average-with", trained / "hands.onnx", "--out", tmp_path / "mean.onnx")
    torch.testing.assert_close(open_trained(tmp_path / "mean.onnx").weights["classifier.bias"], bias + 1)
    with pytest.raises(UpconvError, match="other classes"):
        upconv("export", tmp_path / "moved.pt", "--average-with", "road", "--out", tmp_path / "mean.onnx")


def test_tensorboard_gets_a_falling_loss_and_sample_pictures(trained):
    assert tensorboard.default.get_plugins()  # some releases of the viewer cannot start with a current setuptools
    events = EventAccumulator(str(trained)).Reload()
    first, *_, last = events.Scalars("loss/total")
    assert (first.step, last.step) == (20, 60)
    assert last.value < first.value
    assert events.Images("labels over predictions")[0].height == 2 * 64


def test_finetuning_an_exported_model_gives_it_the_folders_classes(trained, tmp_path):
    fruit = write_hands(tmp_path / "fruit", ["background", "cherry", "lime"])
    upconv("finetune", trained / "hands.onnx", fruit, "--out", tmp_path / "fruit.onnx", "--steps", 60)
    assert Segmenter.load(tmp_path / "fruit.onnx").classes == ("background", "cherry", "lime")
    assert iou(tmp_path / "fruit.onnx", fruit, tmp_path) > 50


@pytest.mark.parametrize("name", ["parts", "road", "scene"])
def test_a_shipped_model_holds_every_weight_that_training_goes_on_from(name):
    shipped = open_trained(name)
    left_out = shipped.config.build_network().load_state_dict(shipped.weights, strict=False).missing_keys
    assert [key for key in left_out if not key.endswith("num_batches_tracked")] == []


def test_a_killed_run_resumes_to_the_same_weights(folder, tmp_path, start, until, monkeypatch):
    settings = SETTINGS | {"steps": 40, "batch_size": 2}
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(settings))
    saving_often = "from upconv import cli; from upconv.training import loop; loop.SAVE_EVERY_STEPS = 1; cli.main()"
    run = start(sys.executable, "-c", saving_often, "train", tmp_path / "c.yaml", "--data", folder, "--out", tmp_path)
    until(lambda: "Step 2 " in run.output or run.poll() is not None)
    run.kill()
    run.finish()
    reached = Checkpoint.load(tmp_path / "checkpoint.pt").step
    assert 2 <= reached < 40

    whole = Checkpoint.load(loop.train(config(**settings), folder, tmp_path / "whole"))
    batch, drawn = Batches.batch, []
    monkeypatch.setattr(Batches, "batch", lambda self, step, *rest: drawn.append(step) or batch(self, step, *rest))
    resumed = Checkpoint.load(loop.train(config(**settings), folder, tmp_path))
    assert drawn == list(range(reached, 40))
    torch.testing.assert_close(resumed.averaged_weights, whole.averaged_weights)
    with pytest.raises(UpconvError, match="another config"):
        loop.train(config(seed=1), folder, tmp_path)


def test_two_processes_take_the_step_that_one_takes_on_the_whole_batch(folder, tmp_path, start):
    # Without batch statistics or dropout, and with a loss that is a mean over pixels, halves average to the whole.
    network = TINY | {"architecture": "fcn_8s", "encoder": "test_nfnet", "head_width": 8, "wide_border": False}
    settings = SETTINGS | {"network": network, "optimizer": "sgd", "overlap_weight": 0, "steps": 2}
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", f"--master-port={port}"]
    pair = start(*torchrun, "-m", "upconv", "train", tmp_path / "c.yaml", "--data", folder, "--out", tmp_path / "two")
    alone = Checkpoint.load(loop.train(config(**settings), folder, tmp_path / "one")).weights
    half = Checkpoint.load(loop.train(config(**settings | {"batch_size": 2}), folder, tmp_path / "half")).weights
    assert pair.finish() == 0
    assert pair.output.count("Step 2 of 2") == 1
    together = Checkpoint.load(tmp_path / "two/checkpoint.pt").weights
    torch.testing.assert_close(together, alone)
    with pytest.raises(AssertionError):
        torch.testing.assert_close(together, half)


def test_a_run_starts_from_a_checkpoint_of_other_classes_and_keeps_frozen_layers(trained, folder, tmp_path):
    other = config(classes=["background", "arms"], frozen=["head"], seed=1)
    second = loop.train(other, folder, tmp_path, start_from=trained / "checkpoint.pt")
    before, after = Checkpoint.load(trained / "checkpoint.pt").averaged_weights, Checkpoint.load(second).weights
    assert torch.equal(before["head.0.0.weight"], after["head.0.0.weight"])
    assert not torch.equal(before["stages.0.up.0.weight"], after["stages.0.up.0.weight"])
    assert len(after["classifier.bias"]) == 2


def test_staged_training_adds_one_refinement_at_a_time(folder, tmp_path, monkeypatch):
    network = TINY | {"architecture": "part_net", "head_width": 8, "wide_border": False}
    staged, saved = config(network=network, staged=True, steps=5, optimizer="adamw"), []

    def note(checkpoint, _):
        saved.append([checkpoint.weights[f"stages.{stage}.up.weight"].clone() for stage in range(5)])

    monkeypatch.setattr(loop, "SAVE_EVERY_STEPS", 1)
    monkeypatch.setattr(Checkpoint, "save", note)
    loop.train(staged, folder, tmp_path)
    for step in range(1, 5):
        moved = [not torch.equal(*pair) for pair in zip(saved[step - 1], saved[step], strict=True)]
        assert moved == [stage <= step for stage in range(5)]


def test_the_rate_decays_by_the_polynomial():
    assert learning_rate(config(steps=1000, decay_power=0.7), 750) == pytest.approx(0.01 * 0.25**0.7)


def test_an_export_that_differs_from_torch_is_not_written(trained, tmp_path, monkeypatch):
    write = onnx_file.write
    untrained = export.Outputs(config().build_network()).eval()
    monkeypatch.setattr(onnx_file, "write", lambda _, *rest: write(untrained, *rest))
    with pytest.raises(UpconvError, match="differs from torch"):
        export.export(trained / "checkpoint.pt", tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


def test_opening_a_checkpoint_runs_no_code(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"format_version": Touch()}, tmp_path / "bad.pt")
    with pytest.raises(UpconvError, match="not a checkpoint"):
        Checkpoint.load(tmp_path / "bad.pt")
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_of_format_1_resumes(trained, folder, tmp_path):
    fields = torch.load(trained / "checkpoint.pt", weights_only=True)
    del fields["cpu_s"]
    torch.save(fields | {"format_version": 1, "config": SETTINGS | {"steps": 61}}, tmp_path / "checkpoint.pt")
    assert Checkpoint.load(loop.train(config(steps=61), folder, tmp_path)).step == 61
    labels = Segmenter.load(tmp_path / "checkpoint.pt")(np.full((64, 64, 3), 40, np.uint8)).labels
    assert (labels == CLASSES.index("background")).mean() > 0.9
