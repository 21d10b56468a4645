"""Poses, as a rotation from the rest pose for each bone. Axes: x ahead, y to the person's left, z up."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

UP = np.array([0.0, 0.0, 1.0])
AHEAD = np.array([1.0, 0.0, 0.0])


class Skeleton:
    """Bones, parents before children. Turning one carries its descendants along."""

    def __init__(self, names: Sequence[str], parents: Sequence[int], rest_heads: np.ndarray) -> None:
        self._index = {name: i for i, name in enumerate(names)}
        self._carries = np.eye(len(names), dtype=bool)
        for bone in reversed(range(1, len(names))):
            self._carries[parents[bone]] |= self._carries[bone]
        self.heads = rest_heads.copy()
        self.rotations = np.tile(np.eye(3), (len(names), 1, 1))

    def head(self, bone: str) -> np.ndarray:
        return np.array(self.heads[self._index[bone]])

    def span(self, start: str, end: str) -> np.ndarray:
        return np.asarray(self.head(end) - self.head(start))

    def turn(self, bone: str, rotation: Rotation) -> None:
        carried, pivot = self._carries[self._index[bone]], self.head(bone)
        self.heads[carried] = pivot + rotation.apply(self.heads[carried] - pivot)
        self.rotations[carried] = rotation.as_matrix() @ self.rotations[carried]

    def aim(self, bone: str, end: str, direction: np.ndarray) -> None:
        self.turn(bone, Rotation.align_vectors([direction], [self.span(bone, end)])[0])


def seat(skeleton: Skeleton, rng: np.random.Generator, gestures: bool, crossed: bool = False) -> None:
    """Sit the skeleton down. With `gestures` the limbs may leave their rests, which only training pictures want."""
    skeleton.turn("spine05", _turn("xy", rng.uniform(-3, 3), rng.uniform(-10, -2)))
    skeleton.turn("neck02", _turn("xyz", rng.uniform(-6, 6), rng.uniform(0, 14), rng.uniform(-20, 20)))
    thigh_rise_deg = rng.uniform(-4, 5)
    for side, left in (("L", 1), ("R", -1)):
        kick_deg = rng.uniform(0, 50) if gestures and rng.random() < 0.3 else 0
        thigh = _direction(left * rng.uniform(-1, 11), thigh_rise_deg + rng.uniform(-2, 2))
        skeleton.aim(f"upperleg01.{side}", f"lowerleg01.{side}", thigh)
        skeleton.aim(
            f"lowerleg01.{side}",
            f"foot.{side}",
            _direction(left * rng.uniform(-20, 5), rng.uniform(-84, -68) + kick_deg),
        )
        skeleton.aim(f"foot.{side}", f"toe3-1.{side}", _direction(left * rng.uniform(0, 12), -24))
        if gestures and rng.random() < 0.6:
            upper, lower = _gesture(left, rng)
        elif rng.random() < 0.25 and not crossed:
            upper, lower = _hand_on_thigh(skeleton, side, left, rng)
        else:
            upper = _direction(left * rng.uniform(55, 95), rng.uniform(-76, -66))
            lower = _direction(left * rng.uniform(-12, 6), rng.uniform(-6, 2))
        skeleton.aim(f"upperarm01.{side}", f"lowerarm01.{side}", upper)
        skeleton.aim(f"lowerarm01.{side}", f"wrist.{side}", lower)
        _lay_hand(skeleton, side, left, lower, curl_deg=rng.uniform(-8, 25))
    if crossed:
        cross_legs(skeleton, rng)


def stand(skeleton: Skeleton, rng: np.random.Generator, gestures: bool) -> None:
    """Upright, arms hanging. With `gestures` the person may stride, stoop and wave; laid down, they sprawl."""
    liveliness = rng.random() if gestures else 0.0
    lean_deg = liveliness * rng.uniform([-10, -10, -25], [10, 35, 25])
    skeleton.turn("spine04", _turn("xyz", *lean_deg))
    skeleton.turn("neck02", _turn("xyz", rng.uniform(-6, 6), rng.uniform(-5, 20), rng.uniform(-35, 35)))
    for side, left in (("L", 1), ("R", -1)):
        swing_deg, bend_deg = liveliness * rng.uniform(-25, 50), liveliness * rng.uniform(0, 60)
        apart_deg = left * (2 + liveliness * rng.uniform(-3, 20))
        skeleton.aim(f"upperleg01.{side}", f"lowerleg01.{side}", _turn("yx", -swing_deg, apart_deg).apply(-UP))
        skeleton.turn(f"lowerleg01.{side}", _turn("y", bend_deg))
        upper = _direction(left * rng.uniform(60, 120), rng.uniform(-82, -70))
        lower = _direction(left * rng.uniform(0, 40), rng.uniform(-80, -55))
        if gestures and rng.random() < 0.55:
            upper, lower = _gesture(left, rng)
        skeleton.aim(f"upperarm01.{side}", f"lowerarm01.{side}", upper)
        skeleton.aim(f"lowerarm01.{side}", f"wrist.{side}", lower)


def cross_legs(skeleton: Skeleton, rng: np.random.Generator) -> None:
    """Lay one knee of a seated skeleton over the other."""
    (over, left), (under, _) = [("L", 1), ("R", -1)][:: rng.choice([1, -1])]
    skeleton.aim(f"upperleg01.{under}", f"lowerleg01.{under}", _direction(left * rng.uniform(5, 10), -3))
    knee = skeleton.head(f"lowerleg01.{under}") + np.array([0, -left * rng.uniform(0, 0.03), rng.uniform(0.12, 0.14)])
    skeleton.aim(f"upperleg01.{over}", f"lowerleg01.{over}", knee - skeleton.head(f"upperleg01.{over}"))
    skeleton.aim(f"lowerleg01.{over}", f"foot.{over}", _direction(-left * rng.uniform(25, 45), rng.uniform(-62, -48)))


def _gesture(left: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Directions of a raised upper and lower arm."""
    upper = _direction(left * rng.uniform(20, 100), rng.uniform(-80, 35))
    return upper, _direction(left * rng.uniform(-70, 90), rng.uniform(-50, 90))


def _hand_on_thigh(skeleton: Skeleton, side: str, left: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Directions of upper and lower arm that bring the wrist over the outside of the thigh, elbow out and back."""
    hip = f"upperleg01.{side}"
    wrist = skeleton.head(hip) + skeleton.span(hip, f"lowerleg01.{side}") * rng.uniform(0.25, 0.4)
    reach = wrist + np.array([0, left * rng.uniform(0.03, 0.07), 0.125]) - skeleton.head(f"upperarm01.{side}")
    upper_m = np.linalg.norm(skeleton.span(f"upperarm01.{side}", f"lowerarm01.{side}"))
    lower_m = np.linalg.norm(skeleton.span(f"lowerarm01.{side}", f"wrist.{side}"))
    distance_m = np.linalg.norm(reach)
    bend = np.arccos(min(0.98, (upper_m**2 + distance_m**2 - lower_m**2) / (2 * upper_m * distance_m)))
    hinge = np.cross(reach, [-0.8, left, 0])
    upper = Rotation.from_rotvec(bend * hinge / np.linalg.norm(hinge)).apply(reach / distance_m * upper_m)
    return upper, reach - upper


def _lay_hand(skeleton: Skeleton, side: str, left: int, forearm: np.ndarray, curl_deg: float) -> None:
    """Palm down and in line with the forearm, which takes half of the twist."""
    fingers = forearm * [1, 1, 0.3]
    outwards = left * np.cross(UP, fingers)

    def to_flat() -> Rotation:
        now = [
            skeleton.span(f"wrist.{side}", f"finger3-1.{side}"),
            skeleton.span(f"finger2-1.{side}", f"finger5-1.{side}"),
        ]
        return Rotation.align_vectors([fingers, outwards], now, weights=[np.inf, 1])[0]

    along = forearm / np.linalg.norm(forearm)
    skeleton.turn(f"lowerarm02.{side}", Rotation.from_rotvec(along * (to_flat().as_rotvec() @ along) / 2))
    skeleton.turn(f"wrist.{side}", to_flat())
    curl = Rotation.from_rotvec(left * outwards / np.linalg.norm(outwards) * curl_deg, degrees=True)
    for finger in range(2, 6):
        for knuckle in range(1, 4):
            skeleton.turn(f"finger{finger}-{knuckle}.{side}", curl)


def _turn(axes: str, *angles_deg: float) -> Rotation:
    return Rotation.from_euler(axes, angles_deg, degrees=True)


def _direction(leftwards_deg: float, upwards_deg: float) -> np.ndarray:
    return np.asarray(_turn("yz", -upwards_deg, leftwards_deg).apply(AHEAD))
