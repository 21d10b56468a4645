"""Which part of a simulated person lies at a point. Only the referee and the training labels may ask."""

import numpy as np
from scipy.spatial import KDTree
from trimesh import Trimesh, triangles

from scratch_sim.people.body import Body

_LONGEST_EDGE_M = 0.04
_ON_SURFACE_M = 0.004
_FACET_BLUR_M = 0.008
_RIVAL_FACES = 32


class PartFinder:
    def __init__(self, body: Body) -> None:
        mesh = Trimesh(body.vertices, body.faces, process=False)
        self._corners, self._centres, self._normals = mesh.triangles, mesh.triangles_center, mesh.face_normals
        self._tree, self._areas_m2 = KDTree(self._centres), mesh.area_faces
        corners = body.parts[body.faces]
        self._parts = np.where(corners[:, 1] == corners[:, 2], corners[:, 1], corners[:, 0])

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """The id of the part whose skin is nearest to each point.

        The nearest centre of a face will not do: it may be on a finely meshed finger that has sunk into the thigh.
        """
        faces, each = self._tree.query(points, k=_RIVAL_FACES)[1], points.repeat(_RIVAL_FACES, axis=0)
        apart_m = np.linalg.norm(triangles.closest_point(self._corners[faces.ravel()], each) - each, axis=1)
        return np.asarray(self._parts[faces[np.arange(len(faces)), apart_m.reshape(faces.shape).argmin(axis=1)]])

    def normals(self, points: np.ndarray) -> np.ndarray:
        """Out of the skin at each point, as a mean over about the tip's width, which evens out the mesh's facets."""
        apart_m, faces = self._tree.query(points, k=100)
        weights = self._areas_m2[faces] * np.exp(-0.5 * (apart_m / _FACET_BLUR_M) ** 2)
        normals = np.einsum("nf,nfi->ni", weights, self._normals[faces])
        return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))

    def at(self, points: np.ndarray) -> np.ndarray:
        """The id of the part on whose surface each point lies, else 0 for background."""
        distances_m, faces = self._tree.query(points, distance_upper_bound=_LONGEST_EDGE_M)
        faces = np.minimum(faces, len(self._parts) - 1)
        off_plane_m = abs(np.einsum("...i,...i", points - self._centres[faces], self._normals[faces]))
        on_surface = np.isfinite(distances_m) & ((off_plane_m < _ON_SURFACE_M) | (distances_m < 2 * _ON_SURFACE_M))
        return np.where(on_surface, self._parts[faces], 0).astype(np.uint8)
