# The planner, the guard and the behaviour. The simulation's launch file and the hardware's both include this one.
launch:
  - arg: {name: profile, default: "", description: "The person's profile; see scratch_assist/config/profile.yaml."}
  - arg: {name: forbidden_parts, default: "", description: "More parts never to touch, separated by commas."}
  - arg:
      name: planner
      default: auto
      description: The planner's back end; auto takes MoveIt where it is installed.
      choice: [{value: auto}, {value: moveit}, {value: roboplan}]
  - node:
      pkg: scratch_assist
      exec: planner
      output: screen
      respawn: "true"  # a crash ends the order, not the launch
      respawn_delay: 30.0
      param: [{name: planner, value: $(var planner), type: str}]
  - node:
      pkg: scratch_assist
      exec: guard
      output: screen
      on_exit: shutdown
      sigterm_timeout: 90.0  # time to back out
      param:
        - {name: use_sim_time, value: $(var simulated), type: bool}
        - {name: config, value: $(var config), type: str}
  - node:
      pkg: $(var behaviour_package)
      exec: $(var behaviour)
      output: screen
      on_exit: shutdown
      sigterm_timeout: 90.0
      param:
        - {name: use_sim_time, value: $(var simulated), type: bool}
        - {name: config, value: $(var config), type: str}
        - {name: profile, value: $(var profile), type: str}
        - {name: forbidden_parts, value: $(var forbidden_parts), type: str}
      remap: [{from: depth, to: $(var depth)}, {from: camera_info, to: $(var camera_info)}]
