"""The mesh and texture files of one cell: a room, a person and a wheelchair."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from trimesh import Trimesh, creation
from trimesh.exchange.obj import export_obj
from trimesh.visual import TextureVisuals

from scratch_sim.cell import textures
from scratch_sim.people.body import Body
from scratch_sim.people.outfit import Layer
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
class Thing:
    """One model. `solid` is the mesh that can be touched, if any. A `movable` one goes only where it is sent."""

    name: str
    pieces: list[Piece]
    solid: Path | None = None
    movable: bool = False
    height_m: float = 0.0


@dataclass(frozen=True)
class Cell:
    x_m: float
    things: list[Thing]


def write_cell(folder: Path, person: Person, rng: np.random.Generator, index: int = 0, solid: bool = True) -> Cell:
    """A cell made only for pictures need not be `solid`."""
    folder, chair = folder / f"cell_{index}", person.wheelchair
    floor, walls = _room(rng)
    room = {
        "floor": (floor, textures.patterned(rng, textures.colour(rng, 0.45, 0.25), 0.5)),
        "walls": (walls, textures.patterned(rng, textures.colour(rng, 0.3, 0.5), 0.2)),
        **{f"furniture{i}": (_furniture(rng), textures.patterned(rng, textures.colour(rng), 0.3)) for i in range(3)},
    }
    wheelchair = {
        "frame": (chair.frame, textures.mottled(rng, textures.colour(rng), 0.02)),
        "padding": (_faceted(chair.padding), textures.mottled(rng, textures.colour(rng) * 0.3, 0.05)),
    }
    things = [
        _write_thing(folder, "room", room, None),
        write_figure(folder, "person", person.body, person.layers, rng, solid),
        _write_thing(folder, "wheelchair", wheelchair, chair.frame + chair.padding if solid else None),
    ]
    return Cell(index * CELL_SPACING_M, things)


def write_figure(
    folder: Path, name: str, body: Body, layers: list[Layer], rng: np.random.Generator, solid: bool = True
) -> Thing:
    skin = Trimesh(body.vertices, body.faces, process=False)
    uv = body.rest_vertices @ [[0.5, 0], [1, 0], [0, 1]] * rng.uniform(1.5, 3)
    looks = {
        layer.name: (Trimesh(body.vertices, layer.faces, None, skin.vertex_normals, process=False), layer.texture)
        for layer in layers
    }
    return _write_thing(folder, name, looks, skin if solid else None, uv)


def write_box(folder: Path, name: str, size_m: tuple[float, float, float], rng: np.random.Generator) -> Thing:
    """Centred on the origin."""
    box = _faceted(creation.box(size_m))
    return _write_thing(folder, name, {"box": (box, textures.mottled(rng, textures.colour(rng), 0.02))}, box)


def _write_thing(
    folder: Path,
    name: str,
    looks: dict[str, tuple[Trimesh, np.ndarray]],
    solid: Trimesh | None,
    uv: np.ndarray | None = None,
) -> Thing:
    folder.mkdir(exist_ok=True)
    stem, pieces = f"{folder.name}_{name}", []  # the renderer tells textures apart by their file names alone
    for look, (mesh, texture) in looks.items():
        pieces.append(piece := Piece(folder / f"{stem}_{look}.obj", folder / f"{stem}_{look}.png"))
        mesh = Trimesh(mesh.vertices, mesh.faces, vertex_normals=mesh.vertex_normals, process=False)
        mesh.visual = TextureVisuals(uv=mesh.vertices @ [[1, 0], [0, 1], [0.7, 0.7]] if uv is None else uv)
        mesh.remove_unreferenced_vertices()
        _write_mesh(piece.mesh, mesh)
        write_picture(piece.texture, texture)
    return Thing(name, pieces, None if solid is None else _write_mesh(folder / f"{stem}_solid.obj", solid))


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
