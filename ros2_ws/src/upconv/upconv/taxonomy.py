"""Class names, how finer classes merge into coarser ones, and which swap in a mirror."""

from collections.abc import Sequence

BACKGROUND = "background"
UNLABELLED = 255
"""The id, in any label image, of a pixel whose class is not known."""

SIDES = ("left", "right")
_LIMB_PARTS = ("upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot")

PARTS = (BACKGROUND, "head", "torso", *(f"{side}_{part}" for side in SIDES for part in _LIMB_PARTS))
"""Sides are the person's own."""
PARTS_6 = (BACKGROUND, "head", "torso", "upper_arms", "lower_arms", "upper_legs", "lower_legs")
PARTS_4 = (BACKGROUND, "head", "torso", "arms", "legs")
ROAD = (BACKGROUND, "road", "ego_lane")
SCENE = (
    *("road", "sidewalk", "building", "wall", "fence", "pole", "traffic_light", "traffic_sign", "vegetation"),
    *("terrain", "sky", "person", "rider", "car", "truck", "bus", "train", "motorcycle", "bicycle"),
)
"""Cityscapes' classes, by train id."""
SCENE_11 = (
    *("sky", "buildings", "pole", "road", "sidewalk", "plants"),
    *("signs", "fence", "vehicles", "person", "cyclists"),
)
"""CamVid's classes as SegNet groups them, by id."""


def both_sides(*parts: str) -> frozenset[str]:
    return frozenset(f"{side}_{part}" for side in SIDES for part in parts)


MERGES = {
    "upper_arms": both_sides("upper_arm"),
    "lower_arms": both_sides("lower_arm", "hand"),
    "upper_legs": both_sides("upper_leg"),
    "lower_legs": both_sides("lower_leg", "foot"),
    "arms": both_sides("upper_arm", "lower_arm", "hand"),
    "legs": both_sides("upper_leg", "lower_leg", "foot"),
    "person": frozenset(PARTS[1:]),
    "road": frozenset({"ego_lane", "other_lanes"}),
    "buildings": frozenset({"building", "wall"}),
    "plants": frozenset({"vegetation", "terrain"}),
    "signs": frozenset({"traffic_light", "traffic_sign"}),
    "vehicles": frozenset({"car", "truck", "bus", "train"}),
    "cyclists": frozenset({"rider", "motorcycle", "bicycle"}),
}
"""The finest classes that each coarse name stands for."""


def mirrored(name: str) -> str:
    """What a class is called once the picture is flipped left to right."""
    side, _, part = name.partition("_")
    return f"{SIDES[1 - SIDES.index(side)]}_{part}" if side in SIDES and part else name


def ids_within(name: str, classes: Sequence[str]) -> list[int]:
    """Ids of the classes that together make up `name`: in ROAD, "road" is made of road and ego lane."""
    return [index for index, candidate in enumerate(classes) if _finest(candidate) <= _finest(name)]


def compatible_ids(labels: Sequence[str], classes: Sequence[str]) -> list[list[int]]:
    """For each of a dataset's labels, the ids of a model's classes that a pixel with that label may belong to.

    For a model without a background class, the label "background" is every class that no other label claims.
    For a model with one, the labels of a street scene that it has no class for are background.
    """
    meanings = [_meaning_among(name, classes) for name in classes]
    wanted = [_meaning_among(label, labels) for label in labels]
    ids = [[i for i, meaning in enumerate(meanings) if meaning & label] for label in wanted]
    if BACKGROUND in classes and is_scene(labels):
        return [found or [classes.index(BACKGROUND)] for found in ids]
    if BACKGROUND in labels and BACKGROUND not in classes:
        ids[labels.index(BACKGROUND)] = sorted(set(range(len(classes))).difference(*ids))
    return ids


def is_scene(names: Sequence[str]) -> bool:
    """Whether the names cover all of a street scene."""
    return set(names) >= set(SCENE) or set(names) >= set(SCENE_11)


def _finest(name: str) -> frozenset[str]:
    return MERGES.get(name, frozenset({name}))


def _meaning_among(name: str, names: Sequence[str]) -> frozenset[str]:
    """Beside "ego_lane", "road" means the rest of the road. Where no rest is left, it means any of its pieces."""
    whole = _finest(name)
    return whole.difference(*(_finest(other) for other in names if _finest(other) < whole)) or whole
