"""The nodes that a launch file can start."""

from upconv_ros.deferred import deferred

simulator = deferred("scratch_sim.simulator_node")
paper_behaviour = deferred("scratch_sim.paper_node")
