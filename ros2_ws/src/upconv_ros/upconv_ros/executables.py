"""The nodes that a launch file can start."""

from upconv_ros.deferred import deferred

video_source = deferred("upconv_ros.video_node")
