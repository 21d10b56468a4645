# No adapter times the path or bends its corners: the behaviour checks and times the straight legs itself.
planning_plugins: [ompl_interface/OMPLPlanner]
request_adapters:
  - default_planning_request_adapters/CheckStartStateBounds
  - default_planning_request_adapters/CheckStartStateCollision
planner_configs:
  RRTConnect:
    type: geometric::RRTConnect
    range: 1.0  # rad; short branches keep a detour close to the direct line
    simplify_solutions: 0  # MoveIt cannot read `false` here
    interpolate: 0
arm:
  planner_configs: [RRTConnect]
  longest_valid_segment_fraction: 0.001  # of the joints' summed range, so 0.04 rad; the default steps over obstacles
