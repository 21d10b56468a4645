"""A made-up drive along a winding country road, for trying the replay without a data set."""

from functools import partial

import cv2
import numpy as np

from upconv.geometry import Camera
from upconv.sources.kitti_calibration import CAMERA_FRAME, CAMERA_HEIGHT_M, LEVEL_CAMERA_TO_GROUND
from upconv.sources.recording import Recording, Rig, Shot

FRAMES = 30
SPEED_M_S = 10.0
LANE_M = 3.4
_TILE = 256


class SyntheticDrive:
    period_s = 0.1
    camera = Camera(width=1242, height=375, fx=720.0, fy=720.0, cx=620.5, cy=172.5)

    def __init__(self) -> None:
        camera = self.camera
        self._horizon = int(camera.cy) + 4
        rays = camera.back_project_image(np.ones((camera.height, camera.width)))[self._horizon :]
        self._ahead_m = CAMERA_HEIGHT_M / rays[..., 1]
        self._right_m = rays[..., 0] * self._ahead_m
        random = np.random.default_rng(0)
        self._grain = cv2.GaussianBlur(random.normal(0, 2, (_TILE, _TILE)).astype(np.float32), (0, 0), 0.7)
        self._backdrop = self._sky_and_trees(random)

    def recording(self) -> Recording:
        rig = Rig(CAMERA_FRAME, self.camera, LEVEL_CAMERA_TO_GROUND)
        shots = [Shot(n, 10**18 + n * 10**8, partial(self.picture, n), lambda _: rig) for n in range(FRAMES)]
        return Recording(partial(iter, shots), FRAMES, self.period_s)

    def across_road_m(self, index: int) -> np.ndarray:
        """For each pixel below the horizon, how far it lies to the right of the centre line."""
        here_m = index * self.period_s * SPEED_M_S
        bend_m = 4 * (np.sin((here_m + self._ahead_m) / 35) - np.sin(here_m / 35))
        return self._right_m - bend_m + 4 * np.cos(here_m / 35) / 35 * self._ahead_m + LANE_M / 2

    def picture(self, index: int) -> np.ndarray:
        across_m = self.across_road_m(index).astype(np.float32)
        along_m, aside_m = self._ahead_m + index * self.period_s * SPEED_M_S, np.abs(across_m)
        line = (np.abs(aside_m - LANE_M + 0.2) < 0.07) | ((aside_m < 0.07) & (along_m % 9 < 3))
        kind = np.where(line, 3, np.digitize(aside_m, [LANE_M, LANE_M + 0.4]))  # asphalt, gravel, grass, paint
        colours = np.array([(112, 112, 116), (140, 128, 104), (84, 108, 48), (230, 230, 225)])[kind]
        fine, coarse = (
            cv2.remap(self._grain, across_m * k % _TILE, along_m * k % _TILE, cv2.INTER_LINEAR) for k in (30, 2)
        )
        shade = 1 + np.array([0.03, 0.14, 0.2, 0.03])[kind] * (fine + coarse / 2)
        picture = self._backdrop.copy()
        picture[self._horizon :] = (colours * shade[..., None]).clip(0, 255)
        return cv2.GaussianBlur(picture, (3, 3), 0)

    def _sky_and_trees(self, random: np.random.Generator) -> np.ndarray:
        width, height = self.camera.width, self.camera.height
        column = np.linspace((130, 175, 240), (330, 290, 255), height).clip(0, 255)
        picture = np.repeat(column[:, None], width, axis=1).astype(np.uint8)
        for u in random.integers(0, width, 9000).tolist():
            tallest = 25 + abs(u - width / 2) / 6 + 14 * np.sin(u / 23)
            centre, leaf = (u, round(self._horizon - random.uniform(0, tallest))), random.uniform(0.5, 1.4)
            cv2.circle(picture, centre, int(random.integers(2, 7)), (48 * leaf, 72 * leaf, 36 * leaf), cv2.FILLED)
        return picture
