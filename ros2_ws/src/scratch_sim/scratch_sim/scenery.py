"""The mesh and texture files of one cell: a room, a person and a wheelchair."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from trimesh import Trimesh, creation
from trimesh.exchange.obj import export_obj
from trimesh.visual import TextureVisuals

from scratch_sim import textures
from scratch_sim.people.person import Person
from upconv.pictures import write_picture

_ROOM_HALF_SIZE_M = 3.5
CELL_SPACING_M = 20.0
"""Beyond every camera's range, so that cells in one world do not see each other."""


@dataclass(frozen=True)
class Piece:
    mesh: Path
    texture: Path


@dataclass(frozen=True)
class Cell:
    """The `_solid` meshes are what can be touched; a cell made only for pictures has none."""

    x_m: float
    room: list[Piece]
    person: list[Piece]
    wheelchair: list[Piece]
    person_solid: Path | None
    wheelchair_solid: Path | None


def write_cell(folder: Path, person: Person, rng: np.random.Generator, index: int = 0, solid: bool = True) -> Cell:
    def piece(name: str, mesh: Trimesh, texture: np.ndarray, uv: np.ndarray | None = None) -> Piece:
        made = Piece(folder / f"{name}_{index}.obj", folder / f"{name}_{index}.png")
        mesh = Trimesh(mesh.vertices, mesh.faces, vertex_normals=mesh.vertex_normals, process=False)
        mesh.visual = TextureVisuals(uv=mesh.vertices @ [[1, 0], [0, 1], [0.7, 0.7]] if uv is None else uv)
        mesh.remove_unreferenced_vertices()
        _write_mesh(made.mesh, mesh)
        write_picture(made.texture, texture)
        return made

    def solid_file(name: str, mesh: Trimesh) -> Path | None:
        return _write_mesh(folder / f"{name}_solid_{index}.obj", mesh) if solid else None

    body, chair = person.body, person.wheelchair
    skin = Trimesh(body.vertices, body.faces, process=False)
    uv = body.rest_vertices @ [[0.5, 0], [1, 0], [0, 1]] * rng.uniform(1.5, 3)
    layers = [
        (layer, Trimesh(body.vertices, layer.faces, vertex_normals=skin.vertex_normals, process=False))
        for layer in person.layers
    ]
    floor, walls = _room(rng)
    return Cell(
        x_m=index * CELL_SPACING_M,
        room=[
            piece("floor", floor, textures.patterned(rng, textures.colour(rng, 0.45, 0.25), 0.5)),
            piece("walls", walls, textures.patterned(rng, textures.colour(rng, 0.3, 0.5), 0.2)),
            *(
                piece(f"furniture{i}", _furniture(rng), textures.patterned(rng, textures.colour(rng), 0.3))
                for i in range(3)
            ),
        ],
        person=[piece(layer.name, mesh, layer.texture, uv) for layer, mesh in layers],
        wheelchair=[
            piece("frame", chair.frame, textures.mottled(rng, textures.colour(rng), 0.02)),
            piece("padding", _faceted(chair.padding), textures.mottled(rng, textures.colour(rng) * 0.3, 0.05)),
        ],
        person_solid=solid_file("person", skin),
        wheelchair_solid=solid_file("wheelchair", chair.frame + chair.padding),
    )


def _room(rng: np.random.Generator) -> tuple[Trimesh, Trimesh]:
    half = _ROOM_HALF_SIZE_M
    walls = creation.box(bounds=[[-rng.uniform(1.3, half), -half, -0.1], [half, half, 3.0]])
    walls.invert()
    return _faceted(creation.box(bounds=[[-half, -half, -0.1], [half, half, 0]])), _faceted(walls)


def _furniture(rng: np.random.Generator) -> Trimesh:
    """A box behind or beside the chair, out of the arm's way."""
    size, bearing = rng.uniform([0.2, 0.2, 0.3], [0.7, 0.7, 1.2]), rng.uniform(0.55, 1.45) * np.pi
    centre = np.append(rng.uniform(1.6, 2.2) * np.array([np.cos(bearing), np.sin(bearing)]), size[2] / 2)
    return _faceted(creation.box(bounds=[centre - size / 2, centre + size / 2]))


def _faceted(mesh: Trimesh) -> Trimesh:
    """With vertices of its own, each face is shaded flat."""
    return Trimesh(mesh.triangles.reshape(-1, 3), np.arange(mesh.faces.size).reshape(-1, 3), process=False)


def _write_mesh(path: Path, mesh: Trimesh) -> Path:
    path.write_text(export_obj(mesh, include_normals=True, write_texture=False, digits=5))
    return path
