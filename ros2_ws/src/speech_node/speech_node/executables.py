"""The nodes that a launch file can start."""

from upconv_ros.deferred import deferred

speech_node = deferred("speech_node.node")
