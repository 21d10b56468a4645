"""All that a seed decides about the cell, apart from sound and noise."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from scipy.spatial.transform import Rotation

from scratch_sim.people.body import Body
from scratch_sim.people.outfit import Layer
from scratch_sim.people.person import Person, draw_carer, draw_person
from upconv.errors import UpconvError

_CROSSED_SHARE = 0.15
_CAMERA_ERROR_M, _CAMERA_ERROR_RAD = 0.005, np.radians(0.5)


@dataclass(frozen=True)
class Scene:
    """`camera_error` takes points from the camera's true optical frame to the one that the stack is told of."""

    seed: int
    person: Person
    crossed_legs: bool
    camera_error: np.ndarray
    carer: tuple[Body, list[Layer]] | None

    def write(self, path: Path) -> None:
        path.write_bytes(pickle.dumps(self))

    @staticmethod
    def read(path: Path) -> "Scene":
        """Only for a file that `write` has just made: a pickle can run code."""
        try:
            return cast(Scene, pickle.loads(path.read_bytes()))
        except (pickle.UnpicklingError, EOFError) as error:
            raise UpconvError(f"{path} is not a scene; use seed:= instead.") from error


def draw_scene(seed: int, with_carer: bool = False) -> Scene:
    person_rng, rng = np.random.default_rng(seed).spawn(2)
    crossed = bool(rng.random() < _CROSSED_SHARE)
    person = draw_person(person_rng, crossed=crossed)
    shift, axis = (vector / np.linalg.norm(vector) for vector in rng.normal(size=(2, 3)))
    error = np.eye(4)
    error[:3, :3], error[:3, 3] = Rotation.from_rotvec(_CAMERA_ERROR_RAD * axis).as_matrix(), _CAMERA_ERROR_M * shift
    return Scene(seed, person, crossed, error, draw_carer(rng, person) if with_carer else None)
