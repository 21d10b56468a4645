"""Clothes, shoes, hair and a face, made by smoothing, thickening and colouring regions of the body's own mesh."""

from dataclasses import dataclass, replace

import numpy as np
import trimesh
from scipy import sparse
from scipy.spatial import ConvexHull

from scratch_sim.cell import textures
from scratch_sim.people.body import Body
from scratch_sim.people.pose import AHEAD, UP


@dataclass(frozen=True)
class Layer:
    """The triangles that one texture covers."""

    name: str
    faces: np.ndarray
    texture: np.ndarray


def dress(body: Body, rng: np.random.Generator, skin: np.ndarray | None = None) -> tuple[Body, list[Layer]]:
    """The clothed body, which is the surface that the tool touches, and its layers. `skin` is an RGB colour."""
    regions = _regions(body, rng)
    skin, hair = textures.skin_tone(rng) if skin is None else skin, textures.hair_colour(rng)
    looks = {  # texture, thickness (m), rounds of smoothing
        "skin": (textures.mottled(rng, skin, 0.02), 0.0, 0),
        "trousers": (textures.patterned(rng, textures.colour(rng, 0.6), 0.15), rng.uniform(0.005, 0.012), 5),
        "top": (textures.patterned(rng, textures.colour(rng), 0.45), rng.uniform(0.005, 0.014), 5),
        "shoes": (textures.mottled(rng, textures.colour(rng, 0.5), 0.08), 0.008, 3),
        "hair": (textures.mottled(rng, hair, 0.15), rng.uniform(0.004, 0.025), 8),
        "lips": (textures.mottled(rng, skin * [0.85, 0.6, 0.6], 0.02), 0.0, 0),
        "eyes": (textures.mottled(rng, hair * 0.4, 0.02), 0.0, 0),
    }
    layer_of_vertex = np.zeros(len(body.vertices), dtype=int)
    for index, name in enumerate(looks):
        layer_of_vertex[regions[name]] = index
    thickness_m, rounds = np.array([look[1:] for look in looks.values()])[layer_of_vertex].T

    mesh = trimesh.Trimesh(body.vertices, body.faces, process=False)
    neighbours = sparse.csr_array(mesh.edges_sparse.astype(float))
    mean_of_neighbours = sparse.diags_array(1 / neighbours.sum(axis=1)) @ neighbours
    vertices = body.vertices
    for done in range(int(rounds.max())):
        vertices = np.where((rounds > done)[:, None], (vertices + mean_of_neighbours @ vertices) / 2, vertices)
    mesh.vertices = vertices
    vertices = vertices + mesh.vertex_normals * (mean_of_neighbours @ thickness_m)[:, None]
    for foot in ("left_foot", "right_foot"):  # last, since toes pressed flat have no normals to speak of
        if (shod := regions["shoes"] & body.of(foot)).any():
            vertices[shod] = _onto_hull(vertices[shod])

    layer_of_face = np.median(layer_of_vertex[body.faces], axis=1)
    layers = [Layer(name, body.faces[layer_of_face == i], look[0]) for i, (name, look) in enumerate(looks.items())]
    return replace(body, vertices=vertices), [layer for layer in layers if len(layer.faces)]


def _onto_hull(points: np.ndarray) -> np.ndarray:
    """Push points out from their middle onto their convex hull, which closes the gaps between toes."""
    middle = (points.min(axis=0) + points.max(axis=0) + points.mean(axis=0)) / 3
    planes = ConvexHull(points - middle).equations
    return np.asarray(
        middle + (points - middle) / ((points - middle) @ planes[:, :3].T / -planes[:, 3]).max(axis=1)[:, None]
    )


def _regions(body: Body, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The vertices under each layer, chosen on the standing body with its right side folded onto its left."""
    x, y, z = body.rest_vertices.T
    folded, joint = np.column_stack([x, abs(y), z]), body.rest_joints

    def along(start: str, end: str) -> np.ndarray:
        span = joint[end] - joint[start]
        return np.asarray((folded - joint[start]) @ span / (span @ span))

    def near(centre: np.ndarray, radii_m: tuple[float, float, float]) -> np.ndarray:
        return np.asarray(np.linalg.norm((folded - centre) / radii_m, axis=1) < 1)

    arms, legs, head = body.of("_arm"), body.of("_leg"), body.of("head")
    sleeves = arms & (along("upperarm01.L", "wrist.L") < rng.choice([0.05, 0.3, 0.4, 0.7, 0.95, 1.1, 1.1]))
    above_waist = z > joint["spine05"][2] + rng.uniform(0.0, 0.08)
    collar = near(joint["neck01"] + [0.04, 0, 0], (0.09, 0.06, rng.uniform(0.03, 0.1)))
    eye = joint["eye.L"]
    pupil = eye + 0.012 * AHEAD
    behind_face_m = eye[0] - x
    hairline = eye[2] + rng.uniform(0.04, 0.07) - np.interp(behind_face_m, [0.03, 0.13], [0, rng.uniform(0.1, 0.25)])
    return {
        "skin": np.ones(len(x), dtype=bool),
        "trousers": (legs | (body.of("torso") & ~above_waist))
        & (along("upperleg01.L", "foot.L") < rng.choice([0.45, 0.75, 1.1, 1.1, 1.1])),
        "top": sleeves | (body.of("torso") & above_waist & ~collar),
        "shoes": body.of("foot") & (rng.random() < 0.93),
        "hair": head & (z > hairline) & (rng.random() < 0.92),
        "lips": near(eye * [1, 0, 1] + [0.02, 0, -0.07], (0.03, 0.024, 0.009)),
        "eyes": near(pupil, (0.012, 0.009, 0.006)) | near(pupil + 0.02 * UP, (0.03, 0.022, 0.005)),
    }
