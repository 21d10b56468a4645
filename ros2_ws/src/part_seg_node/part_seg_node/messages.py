"""Body parts as messages and as markers."""

import numpy as np
from geometry_msgs.msg import Point, Vector3
from upconv_interfaces.msg import BodyPart, BodyParts
from visualization_msgs.msg import Marker, MarkerArray

from part_seg_node.surface import find_surface
from upconv.centroids import Part
from upconv.overlay import colour
from upconv_ros.frame import Frame

ARROW_M = 0.08


def to_body_parts(parts: list[Part], frame: Frame) -> BodyParts:
    message = BodyParts(header=frame.header)
    for part in parts:
        entry = BodyPart(name=part.name, person=part.person, confidence=part.confidence, area_px=part.area_px)
        entry.centroid_px, entry.inner_px = np.array([part.centroid_px, part.inner_px], np.float32)
        if frame.depth_m is not None and frame.camera is not None:
            surface = find_surface(frame.depth_m, frame.camera, part.inner_px, part.inner_radius_px)
            if surface is not None:
                entry.has_surface = True
                entry.point = Point(**_xyz(surface.point))
                entry.normal = Vector3(**_xyz(surface.normal))
        message.parts.append(entry)
    return message


def to_markers(body_parts: BodyParts) -> MarkerArray:
    """An arrow along each normal, with the part's name at its tip."""
    markers = [Marker(header=body_parts.header, action=Marker.DELETEALL)]
    for index, part in enumerate(part for part in body_parts.parts if part.has_surface):
        tip = Point(**{axis: getattr(part.point, axis) + ARROW_M * getattr(part.normal, axis) for axis in "xyz"})
        arrow = Marker(ns="normals", type=Marker.ARROW, points=[part.point, tip], scale=Vector3(x=0.01, y=0.02))
        name = Marker(ns="names", type=Marker.TEXT_VIEW_FACING, text=part.name, scale=Vector3(z=0.04))
        name.pose.position = tip
        for marker in (arrow, name):
            marker.header, marker.id, marker.color.a = body_parts.header, index, 1.0
            marker.color.r, marker.color.g, marker.color.b = (value / 255 for value in colour(part.name))
            markers.append(marker)
    return MarkerArray(markers=markers)


def _xyz(vector: np.ndarray) -> dict[str, float]:
    return dict(zip("xyz", vector.tolist(), strict=True))
