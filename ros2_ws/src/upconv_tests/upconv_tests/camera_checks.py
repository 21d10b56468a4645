"""Each camera node against the truth in its bag."""

import numpy as np
from sensor_msgs.msg import Image
from upconv_interfaces.msg import BodyParts

from upconv.geometry import Camera, transform_points
from upconv.taxonomy import PARTS
from upconv_ros.images import from_image
from upconv_ros.transforms import from_transform
from upconv_tests import bags
from upconv_tests.probe import Probe
from upconv_tests.rviz import Viewer


def check_body_parts(probe: Probe) -> None:
    viewer, moments = Viewer(probe, "part_seg_node", "part_seg_node.rviz"), bags.read(bags.PERSON)
    inboxes = probe.listen(Image, "/part_seg_node/labels"), probe.listen(BodyParts, "/part_seg_node/body_parts")
    player, first = bags.Player(probe, moments), moments[0]
    truth, camera = mono(first["/truth/labels"]), Camera.from_info(first["/camera_info"])
    surface = camera.back_project_image(from_image(first["/truth/depth"]))
    probe.until(lambda: any(part.has_surface for part in player.answers(first, inboxes[1])[0].parts))
    for moment in moments:
        labels, found = player.answers(moment, *inboxes)
        assert _iou(mono(labels) > 0, truth > 0) > 0.8
        assert (mono(labels) == truth)[truth > 0].mean() > 0.75
        pixels = {part.name: tuple(np.rint(part.inner_px[::-1]).astype(int)) for part in found.parts}
        assert sum(PARTS[truth[pixel]] == name for name, pixel in pixels.items()) >= 11
        errors_m = [np.linalg.norm(xyz(p.point) - surface[pixels[p.name]]) for p in found.parts if p.has_surface]
        assert len(errors_m) >= 11 and np.median(errors_m) < 0.01
    viewer.check()


def check_road(probe: Probe) -> None:
    viewer, moments = Viewer(probe, "road_seg_node", "road_seg_node.rviz"), bags.read(bags.ROAD)
    masks, player = probe.listen(Image, "/road_seg_node/road_mask"), bags.Player(probe, moments)
    camera = Camera.from_info(moments[0]["/camera_info"])
    ground_to_camera = np.linalg.inv(from_transform(moments[0]["/tf_static"].transforms[0].transform))
    for moment in moments:
        mask, grid = player.answers(moment, masks, viewer.inboxes["Ground grid"])
        truth = mono(moment["/truth/road"]) > 0
        assert _iou(mono(mask) > 0, truth) > 0.85
        cells = np.reshape(grid.data, (grid.info.height, grid.info.width))
        rows, columns = np.nonzero(cells >= 0)
        centres = xyz(grid.info.origin.position) + grid.info.resolution * np.c_[columns + 0.5, rows + 0.5, 0 * rows]
        u, v = np.rint(camera.project(transform_points(ground_to_camera, centres))).astype(int).T
        true_cells = truth[v.clip(0, camera.height - 1), u.clip(0, camera.width - 1)]
        near = centres[:, 0] < 20
        assert _iou(cells[rows, columns][near] == 0, true_cells[near]) > 0.8
    viewer.check()


def mono(image: Image) -> np.ndarray:
    return from_image(image)[..., 0]


def xyz(point: object) -> np.ndarray:
    return np.array([getattr(point, axis) for axis in "xyz"])


def _iou(found: np.ndarray, truth: np.ndarray) -> float:
    return float((found & truth).sum() / (found | truth).sum())
