"""A camera's images in; each person's body parts out."""

from functools import lru_cache

import numpy as np
from upconv_interfaces.msg import BodyParts
from visualization_msgs.msg import MarkerArray

from part_seg_node.messages import to_body_parts, to_markers
from upconv.centroids import Part, dots, parts_in
from upconv.overlay import annotated
from upconv_ros.analysis import Analysis
from upconv_ros.camera_node import CameraNode, Output
from upconv_ros.spin import run_node


class PartSegNode(CameraNode):
    def __init__(self) -> None:
        super().__init__("part_seg_node", default_model="parts")
        self.require_classes("head", "torso")
        self.start(
            Output("~/body_parts", BodyParts, _body_parts, uses_depth=True),
            Output("~/markers", MarkerArray, lambda analysis: to_markers(_body_parts(analysis)), uses_depth=True),
        )

    def draw(self, analysis: Analysis) -> np.ndarray:
        return annotated(analysis.frame.rgb, analysis.labels, self.segmenter.classes, dots(_parts(analysis)))


@lru_cache(maxsize=1)
def _parts(analysis: Analysis) -> list[Part]:
    return parts_in(analysis.segmentation, analysis.labels)


@lru_cache(maxsize=1)
def _body_parts(analysis: Analysis) -> BodyParts:
    return to_body_parts(_parts(analysis), analysis.frame)


def main() -> None:
    run_node(PartSegNode)
