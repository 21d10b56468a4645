"""A tiny training task."""

import cv2
import numpy as np
from PIL import Image
from typer.testing import CliRunner

from upconv.cli import app
from upconv.training.config import Config

CLASSES = ["background", "left_hand", "right_hand"]
SOURCE = {"dataset": "folder", "folder": "hands", "mirror": 0, "hue_deg": 0}
TINY = {"encoder": "test_resnet", "pretrained": False}
SETTINGS = {
    "classes": CLASSES,
    "input_size": [64, 64],
    "crop_size": [64, 64],
    "network": TINY | {"widths": [16, 16, 16, 16], "dropout": 0.1},
    "sources": [SOURCE],
    "steps": 4,
    "batch_size": 4,
    "learning_rate": 0.01,
}


def config(**changes):
    return Config.model_validate(SETTINGS | changes)


def write_hands(root, classes=CLASSES):
    """A folder dataset of discs: a red left hand, left of a green right hand."""
    rng = np.random.default_rng(0)
    for folder in ("images", "masks"):
        (root / folder).mkdir(parents=True)
    for index in range(8):
        mask = np.zeros((64, 64), np.uint8)
        for label, x in ((1, 18), (2, 46)):
            cv2.circle(mask, (x, int(rng.integers(14, 50))), 11, label, -1)
        Image.fromarray(mask).save(root / f"masks/{index}.png")
        Image.fromarray(np.uint8([[40, 40, 40], [220, 40, 40], [40, 220, 40]])[mask]).save(root / f"images/{index}.JPG")
    (root / "classes.txt").write_bytes("\r\n".join([*classes, "", ""]).encode("utf-8-sig"))
    return root


def upconv(*arguments):
    assert CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).exit_code == 0
