"""The nodes that a launch file can start."""

from upconv_ros.deferred import deferred

part_seg_node = deferred("part_seg_node.node")
