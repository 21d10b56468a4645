"""Where the studio's camera stands. Each function gives an optical-to-world transform."""

import numpy as np

from scratch_sim.cell.world import looking_at
from scratch_sim.people.person import Person
from scratch_sim.studio.shooting import VIEW


def near_robots(rng: np.random.Generator) -> np.ndarray:
    eye, ahead = VIEW.optical_to_world[:3, 3], VIEW.optical_to_world[:3, 2]
    return looking_at(eye + rng.normal(0, 0.1, 3), eye + 1.8 * ahead + rng.normal(0, 0.05, 3))


def before_chair(rng: np.random.Generator) -> np.ndarray:
    """Mostly from the front, 1.2 to 3 m away, from chest height to the ceiling."""
    bearing, distance_m = np.clip(rng.normal(-0.35, 0.7), -2, 2), rng.uniform(1.2, 3)
    eye = np.array([distance_m * np.cos(bearing), distance_m * np.sin(bearing), rng.triangular(0.7, 1.2, 2.6)])
    return looking_at(np.maximum(eye, [-0.6, -3, 0]), rng.normal([0.2, 0, 0.7], 0.1))


def around(person: Person, bearing_deg: float, rise_deg: float, distance_m: float) -> np.ndarray:
    """Aimed at the person's middle. Bearing 0 is along x, which people who sit or stand face."""
    middle = (person.body.vertices.min(0) + person.body.vertices.max(0)) / 2
    bearing, rise = np.radians([bearing_deg, rise_deg])
    direction = np.array([np.cos(bearing) * np.cos(rise), np.sin(bearing) * np.cos(rise), np.sin(rise)])
    return looking_at(middle + distance_m * direction, middle)
