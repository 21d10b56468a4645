"""The nodes that a launch file can start."""

from upconv_ros.deferred import deferred

road_seg_node = deferred("road_seg_node.node")
kitti_replay = deferred("road_seg_node.replay_node")
