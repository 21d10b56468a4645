"""A posed, unclothed body from anny, with the body part of every vertex."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from scratch_sim.people.pose import Skeleton
from upconv.taxonomy import PARTS

ADULTS, CHILDREN = (0.67, 1.0), (0.2, 0.45)
"""Ranges on anny's scale of age."""

_ANNY_TO_OURS = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])  # anny's people face -y
_PART_OF_BONE = {
    ("neck", "head", "eye"): "head",
    ("root", "pelvis", "spine", "clavicle", "shoulder"): "torso",
    ("upperarm",): "upper_arm",
    ("lowerarm",): "lower_arm",
    ("wrist", "finger", "metacarpal"): "hand",
    ("upperleg",): "upper_leg",
    ("lowerleg",): "lower_leg",
    ("foot", "toe"): "foot",
}


@dataclass(frozen=True)
class Body:
    """Metres; x ahead, y to the person's left, z up. `rest` is the same body standing."""

    vertices: np.ndarray
    faces: np.ndarray
    parts: np.ndarray
    joints: dict[str, np.ndarray]
    rest_vertices: np.ndarray
    rest_joints: dict[str, np.ndarray]

    def of(self, *endings: str) -> np.ndarray:
        """Which vertices belong to a part whose name ends in one of these: "hand", "left_foot"."""
        return np.isin(self.parts, [i for i, name in enumerate(PARTS) if name.endswith(endings)])


@cache
def load_anny() -> Any:
    """The body model. Its first load on a machine takes most of a minute and fills anny's cache."""
    import anny  # brings torch, which takes seconds

    return anny.Anny(skinning_method="lbs")


def posed_body(
    rng: np.random.Generator,
    pose: Callable[[Skeleton], None],
    ages: tuple[float, float] = ADULTS,
    settle: Callable[[Skeleton, Body], None] | None = None,
) -> Body:
    """A person of any sex and build. Adults are about 1.5 to 1.9 m tall. `settle` adjusts the pose to the flesh."""
    model = load_anny()
    ranges = {"gender": (0, 1), "age": ages, "muscle": (0.1, 0.8), "weight": (0.2, 1), "height": (0.28, 0.5)}
    shape = model(phenotype_kwargs={name: float(rng.uniform(*bounds)) for name, bounds in ranges.items()})
    rest = shape["rest_vertices"][0].numpy() @ _ANNY_TO_OURS.T
    rest_heads = shape["rest_bone_heads"][0].numpy() @ _ANNY_TO_OURS.T
    skeleton = Skeleton(model.bone_labels, model.bone_parents, rest_heads)
    pose(skeleton)

    bones, weights = model.vertex_bone_indices.numpy(), model.vertex_bone_weights.numpy()
    part_of_bone = np.eye(len(PARTS))[[_part(bone) for bone in model.bone_labels]]
    parts = np.einsum("vb,vbp->vp", weights, part_of_bone[bones]).argmax(axis=1).astype(np.uint8)

    def skinned() -> Body:
        by_bone = np.einsum("vbij,vbj->vbi", skeleton.rotations[bones], rest[:, None] - rest_heads[bones])
        return Body(
            vertices=np.einsum("vb,vbi->vi", weights, by_bone + skeleton.heads[bones]),
            faces=np.asarray(model.faces),
            parts=parts,
            joints=dict(zip(model.bone_labels, skeleton.heads.copy(), strict=True)),
            rest_vertices=rest,
            rest_joints=dict(zip(model.bone_labels, rest_heads, strict=True)),
        )

    if settle:
        settle(skeleton, skinned())
    return skinned()


def _part(bone: str) -> int:
    part = next(part for prefixes, part in _PART_OF_BONE.items() if bone.startswith(prefixes))
    return PARTS.index(part if part in PARTS else f"{'left' if bone.endswith('.L') else 'right'}_{part}")
