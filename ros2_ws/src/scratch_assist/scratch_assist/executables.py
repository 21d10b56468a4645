"""The nodes that a launch file can start."""

from upconv_ros.deferred import deferred

behaviour = deferred("scratch_assist.behaviour_node")
guard = deferred("scratch_assist.guard_node")
planner = deferred("scratch_assist.planner_node")
