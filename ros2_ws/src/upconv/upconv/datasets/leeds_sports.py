"""Leeds Sports Pose Extended (Johnson and Everingham, 2011), as thin strokes of part labels between its joints.

It has no masks, but it tells left from right in photographs, which PASCAL's six parts do not.
"""

from pathlib import Path

import cv2
import numpy as np
import scipy.io

from upconv.datasets.base import Dataset, Frame
from upconv.errors import DatasetError
from upconv.pictures import read_picture
from upconv.taxonomy import PARTS, UNLABELLED

_TRUNK, _HIPS, _NECK = [2, 3, 9, 8], [2, 3], 12
_BONES = {  # two joints, and a width in pixels that stays inside the limb of a person 150 pixels tall
    "right_lower_leg": (0, 1, 6),
    "right_upper_leg": (1, 2, 9),
    "left_upper_leg": (3, 4, 9),
    "left_lower_leg": (4, 5, 6),
    "right_lower_arm": (6, 7, 5),
    "right_upper_arm": (7, 8, 6),
    "left_upper_arm": (9, 10, 6),
    "left_lower_arm": (10, 11, 5),
    "head": (12, 13, 9),
}
_EVERY_NTH_IS_VAL = 20


def lsp_extended(root: Path, split: str) -> Dataset:
    """The frames whose person is not upside down and shows most joints."""
    if split not in ("train", "val"):
        raise DatasetError(f"{root}: has the splits train, val")
    try:
        people = scipy.io.loadmat(root / "joints.mat")["joints"].transpose(2, 0, 1)
    except (KeyError, OSError, ValueError, scipy.io.matlab.MatReadError) as error:
        raise DatasetError(f"{root / 'joints.mat'}: is not a MATLAB file of joints") from error
    joints_of = {
        root / f"images/im{number:05d}.jpg": joints
        for number, joints in enumerate(people, 1)
        if (number % _EVERY_NTH_IS_VAL == 0) == (split == "val")
        and joints[:, 2].sum() >= 11
        and joints[_NECK, 1] < joints[_HIPS, 1].max()
    }
    frames = [Frame(path, path) for path in joints_of]
    return Dataset(PARTS, frames, lambda path: draw_strokes(joints_of[path], read_picture(path).shape[:2]))


def draw_strokes(joints: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Part ids from 14 rows of x, y and visibility. Where two limbs cross, either may be in front: no label."""
    points, visible = joints[:, :2] - 1, joints[:, 2] > 0
    ids, limbs_over = np.full(shape, UNLABELLED, np.uint8), np.zeros(shape, np.uint8)
    if visible[_TRUNK].all():
        core = 0.7 * points[_TRUNK] + 0.3 * points[_TRUNK].mean(0)
        cv2.fillConvexPoly(ids, cv2.convexHull(core.round().astype(np.int32)), PARTS.index("torso"))
    for name, (first, second, width) in _BONES.items():
        if visible[first] and visible[second]:
            ends = (np.array([[0.8, 0.2], [0.2, 0.8]]) @ points[[first, second]]).round().astype(int).tolist()
            stroke = cv2.line(np.zeros(shape, np.uint8), *ends, 1, width)
            ids[stroke > 0] = PARTS.index(name)
            limbs_over += stroke
    ids[limbs_over > 1] = UNLABELLED
    return ids
