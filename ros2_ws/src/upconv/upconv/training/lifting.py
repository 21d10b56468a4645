"""Sides, hands and feet for six-part labels, from the joints that MediaPipe's pose network finds.

The result is model-labelled. Limbs whose joints do not fit the six-part mask keep their unsided label.
"""

import os
from pathlib import Path

import cv2
import numpy as np

from upconv.datasets import Dataset
from upconv.errors import ModelError
from upconv.files import write_text
from upconv.inference.runtimes import compile_openvino, import_openvino
from upconv.pictures import write_picture
from upconv.progress import track
from upconv.taxonomy import PARTS, PARTS_6, SIDES

LABELS = (*PARTS, *PARTS_6[3:])
_SIZE_PX = 256
_HEAD, _TORSO = PARTS_6.index("head"), PARTS_6.index("torso")
_NOSE, _CENTRE, _RIM = 0, 33, 34
_BONES = {  # for each six-part label, the left joints of its parts; each right joint has the next number
    "upper_arms": {"upper_arm": (11, 13)},
    "lower_arms": {"lower_arm": (13, 15), "hand": (15, 19)},
    "upper_legs": {"upper_leg": (23, 25)},
    "lower_legs": {"lower_leg": (25, 27), "foot": (27, 31)},
}
_SWAPPED = [*range(11), *(joint + 1 if joint % 2 else joint - 1 for joint in range(11, 33)), *range(33, 39)]


def lift_sides(dataset: Dataset, pose_model: Path, out: Path) -> float:
    """Write the frames as a plain folder dataset with LABELS. Returns the share of limb pixels that got a side."""
    poser, sided, limbs = _Poser(pose_model), 0, 0
    (out / "images").mkdir(parents=True, exist_ok=True)
    for frame in track(dataset.frames, "Finding joints"):
        rgb, ids = dataset.read(frame)
        lifted = lift(ids, [joints for start in _starts(ids) if (joints := poser.joints(rgb, *start)) is not None])
        write_picture(out / "masks" / f"{frame.picture.stem}.png", lifted)
        if not (link := out / "images" / frame.picture.name).exists():
            link.symlink_to(os.path.relpath(frame.picture.resolve(), link.parent.resolve()))
        limbs, sided = limbs + (ids > _TORSO).sum(), sided + ((lifted > _TORSO) & (lifted < len(PARTS))).sum()
    write_text(out / "classes.txt", "\n".join(LABELS) + "\n")
    return float(sided / max(limbs, 1))


def lift(ids: np.ndarray, people: list[np.ndarray]) -> np.ndarray:
    """LABELS ids from six-part ids and each person's joints: a limb pixel goes to the nearest bone of its kind."""
    lifted = ids.copy()
    for label, bones in _BONES.items():
        names = [f"{side}_{part}" for part in bones for side in SIDES] * len(people)
        ends = np.array([j[[a + r, b + r]] for j in people for a, b in bones.values() for r in (0, 1)])
        of_kind = ids == PARTS_6.index(label)
        lifted[of_kind] = LABELS.index(label)
        count, pieces = cv2.connectedComponents(of_kind.view(np.uint8))
        for piece in range(1, count if people else 0):
            rows, columns = np.nonzero(pieces == piece)
            distances = _distances(np.column_stack([columns, rows]), ends)
            lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
            nearest = distances.argmin(1)
            thickness = cv2.distanceTransform((pieces == piece).view(np.uint8), cv2.DIST_L2, 3).max()
            if np.quantile(distances.min(1), 0.9) < 1.5 * thickness + 0.1 * lengths.max():
                lifted[rows, columns] = np.array([LABELS.index(name) for name in names])[nearest]
    return lifted


def _distances(points: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Points×bones."""
    offsets, spans = points[:, None] - ends[:, 0], ends[:, 1] - ends[:, 0]
    along = ((offsets * spans).sum(2) / ((spans**2).sum(1) + 1e-6)).clip(0, 1)
    return np.linalg.norm(offsets - along[..., None] * spans, axis=2)


def _starts(ids: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each head, a guess at its person's hips and at the point above it where the network's view ends."""
    _, _, boxes, centres = cv2.connectedComponentsWithStats((ids == _HEAD).view(np.uint8))
    torso, starts = np.argwhere(ids[::2, ::2] == _TORSO)[:, ::-1] * 2, []
    for (*_, area), head in zip(boxes[1:], centres[1:], strict=True):
        size = np.sqrt(area)
        near = torso[np.linalg.norm(torso - head, axis=1) < 2.5 * size]
        if size > 9 and len(near):
            down = (near.mean(0) - head) / (np.linalg.norm(near.mean(0) - head) + 1e-6) + [0, 0.5]
            down /= np.linalg.norm(down)
            starts.append((head + 3.3 * size * down, head - 0.8 * size * down))
    return starts


class _Poser:
    def __init__(self, path: Path) -> None:
        refusal = ModelError(f"{path}: is not MediaPipe's pose_landmark_full.tflite")
        with path.open("rb") as file:
            if file.read(8)[4:] != b"TFL3":  # OpenVINO would try it as other formats, and complain aloud
                raise refusal
        try:
            self._request = compile_openvino(import_openvino().Core().read_model(path), threads=1)
        except RuntimeError as error:
            raise refusal from error

    def joints(self, rgb: np.ndarray, hips: np.ndarray, rim: np.ndarray) -> np.ndarray | None:
        """Pixels of the joints, if the network is sure of a person and finds the same sides in a mirror."""
        if (first := self._look(rgb, hips, rim, mirror=False)) is None:
            return None
        plain, mirrored = (self._look(rgb, first[_CENTRE], first[_RIM], mirror) for mirror in (False, True))
        if plain is None or mirrored is None:
            return None
        shoulders = np.s_[11:13]
        as_named, as_swapped = (abs(plain - other)[shoulders].sum() for other in (mirrored[_SWAPPED], mirrored))
        same_person = np.linalg.norm(plain[_NOSE] - rim) < 0.45 * np.linalg.norm(hips - rim)
        return (plain + mirrored[_SWAPPED]) / 2 if same_person and as_named < as_swapped / 2 else None

    def _look(self, rgb: np.ndarray, centre: np.ndarray, rim: np.ndarray, mirror: bool) -> np.ndarray | None:
        """The network wants the hips in the middle and the body upright, with a quarter to spare."""
        down = (centre - rim) * 2.5 / _SIZE_PX
        linear = np.column_stack([np.array([down[1], -down[0]]) * (-1 if mirror else 1), down])
        to_picture = np.column_stack([linear, centre - linear @ [_SIZE_PX / 2, _SIZE_PX / 2]])
        view = cv2.warpAffine(rgb, to_picture, (_SIZE_PX, _SIZE_PX), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        landmarks, presence, *_ = self._request.infer([view[None] / np.float32(255)]).to_tuple()
        return landmarks.reshape(39, 5)[:, :2] @ linear.T + to_picture[:, 2] if presence.item() > 0.8 else None
