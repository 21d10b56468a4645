"""The 3-D point and normal of the surface under a pixel."""

from dataclasses import dataclass

import numpy as np

from upconv.geometry import Camera

PATCH_RADIUS_M = 0.03
MIN_RADIUS_PX = 2
MAX_SAMPLES_ACROSS = 21
MIN_KNOWN_SHARE = 0.3


@dataclass(frozen=True)
class Surface:
    point: np.ndarray
    """In the camera's optical frame, in metres."""
    normal: np.ndarray
    """Of unit length, on the camera's side of the surface."""


def find_surface(depth_m: np.ndarray, camera: Camera, pixel: tuple[int, int], max_radius_px: float) -> Surface | None:
    """Fit a plane to a small patch around the pixel. None where too little of its depth is known."""
    max_radius_px = max(max_radius_px, MIN_RADIUS_PX)
    _, around = _disc(depth_m, pixel, max_radius_px / 2)
    if np.isnan(around).all():
        return None
    metres_per_pixel = float(np.nanmedian(around)) / camera.fx
    radius_px = float(np.clip(PATCH_RADIUS_M / metres_per_pixel, MIN_RADIUS_PX, max_radius_px))
    pixels, depths = _disc(depth_m, pixel, radius_px)
    points = camera.back_project(pixels, depths)
    known = np.isfinite(points).all(axis=1)
    if not known.any():
        return None
    # Depth that belongs to something before or behind the part would tilt the plane.
    known &= np.abs(depths - np.median(depths[known])) <= max(3 * radius_px * metres_per_pixel, PATCH_RADIUS_M)
    if known.sum() < max(MIN_KNOWN_SHARE * len(depths), 5):
        return None
    # A plane's inverse depth is linear in the ray, and a camera's noise lies along the ray.
    rays = points[known] / depths[known, None]
    plane, _, rank, _ = np.linalg.lstsq(rays, 1 / depths[known], rcond=None)
    ray = camera.back_project(pixel)
    if rank < 3 or not plane @ ray > 0:
        return None
    # A limb curves away from the plane, so the depth comes from the patch's middle.
    middle = np.argsort(np.linalg.norm(pixels[known] - pixel, axis=1), kind="stable")[:9]
    bulge = np.median(1 / depths[known][middle] - rays[middle] @ plane)
    return Surface(ray / (plane @ ray + bulge), -plane / np.linalg.norm(plane))


def _disc(depth_m: np.ndarray, centre: tuple[int, int], radius_px: float) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spread pixels (u, v) of a disc within the image, and their depths."""
    line = np.unique(np.linspace(-radius_px, radius_px, MAX_SAMPLES_ACROSS).round().astype(int))
    offsets = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    pixels = offsets[np.linalg.norm(offsets, axis=1) <= radius_px] + centre
    pixels = pixels[((pixels >= 0) & (pixels < depth_m.shape[::-1])).all(axis=1)]
    return pixels, depth_m[pixels[:, 1], pixels[:, 0]]
