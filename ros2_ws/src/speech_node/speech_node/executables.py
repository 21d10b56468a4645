"""The node that a launch file can start, and the `listen` command."""

from upconv_ros.deferred import deferred

listen = deferred("speech_node.listen")
speech_node = deferred("speech_node.node")
