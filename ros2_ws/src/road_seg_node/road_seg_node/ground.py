"""A road mask seen from above, on flat ground."""

from dataclasses import dataclass

import cv2
import numpy as np

from upconv.geometry import Camera, transform_points

FREE, OCCUPIED, UNKNOWN = 0, 100, -1


@dataclass(frozen=True, eq=False)
class GroundView:
    """A square of cells on the plane z = 0, centred under the camera, and the pixel that sees each."""

    corner_m: np.ndarray
    """The x and y of the corner where both are least."""
    pixels: np.ndarray
    """Rows (y) × columns (x) × (u, v); outside the picture for an unseen cell."""

    @classmethod
    def of(cls, camera: Camera, camera_to_ground: np.ndarray, cell_m: float, range_m: float) -> "GroundView":
        half = round(range_m / cell_m)
        corner_m = (np.round(camera_to_ground[:2, 3] / cell_m) - half) * cell_m
        x, y = np.meshgrid(*(start + (np.arange(2 * half) + 0.5) * cell_m for start in corner_m))
        centres = transform_points(np.linalg.inv(camera_to_ground), np.stack([x, y, np.zeros_like(x)], axis=-1))
        pixels = np.nan_to_num(camera.project(centres), nan=-1).clip(-1, max(camera.width, camera.height))
        return cls(corner_m, pixels.round().astype(np.int16))

    def occupancy(self, road: np.ndarray, hidden: np.ndarray | None = None) -> np.ndarray:
        """FREE where the camera sees road, OCCUPIED where it sees anything else, and UNKNOWN elsewhere."""
        seen = np.where(road, np.int8(FREE), np.int8(OCCUPIED))
        if hidden is not None:
            seen[hidden] = UNKNOWN
        cells = cv2.remap(seen.view(np.uint8), self.pixels, None, cv2.INTER_NEAREST, borderValue=UNKNOWN % 256)
        return cells.view(np.int8)
