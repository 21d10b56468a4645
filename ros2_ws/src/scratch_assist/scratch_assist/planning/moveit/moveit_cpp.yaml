# It names no controller: only the guard talks to the arm.
planning_pipelines:
  pipeline_names: [ompl]
detour:
  plan_request_params:
    planning_pipeline: ompl
    planner_id: RRTConnect
    planning_attempts: 1
    planning_time: 0.3  # s; the planner's heartbeat pauses meanwhile
    max_velocity_scaling_factor: 0.5
    max_acceleration_scaling_factor: 1.0
