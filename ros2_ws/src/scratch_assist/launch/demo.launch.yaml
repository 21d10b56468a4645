# The whole stack against Gazebo. Needs scratch_sim, which package.xml cannot list because it depends on this package.
launch:
  - arg: {name: part, default: left_upper_leg, description: "The part that the person asks for, such as right_lower_arm."}
  - arg: {name: seed, default: "0", description: "Draws the person, their pose and place, the room and the noise."}
  - arg: {name: out, default: "", description: "A folder for result.json and demo.mp4. With it the launch ends after one order."}
  - arg: {name: video, default: "true", description: Write demo.mp4.}
  - arg: {name: forbidden_parts, default: "", description: "Parts never to touch, separated by commas."}

  - include: {file: $(find-pkg-share upconv_ros)/launch/local_only.launch.yaml}
  - node:
      pkg: scratch_sim
      exec: simulator
      output: screen
      on_exit: shutdown
      param:
        - {name: part, value: $(var part), type: str}
        - {name: seed, value: $(var seed), type: int}
        - {name: out, value: $(var out), type: str}
        - {name: video, value: $(var video), type: bool}
  - node:
      pkg: robot_state_publisher
      exec: robot_state_publisher
      on_exit: shutdown
      param:
        - {name: robot_description, value: $(file-content $(find-pkg-share scratch_assist)/cell.urdf), type: str}
        - {name: publish_frequency, value: 10.0}
      remap: [{from: joint_states, to: /lbr/joint_states}]
  - node: {pkg: speech_node, exec: speech_node, output: screen, on_exit: shutdown, param: [{name: source, value: topic}, {name: aloud, value: false}]}
  # The simulated camera starts late and pauses under load; the behaviour watches it in simulated time.
  - node: {pkg: part_seg_node, exec: part_seg_node, output: screen, on_exit: shutdown, param: [{name: silence_s, value: 3600.0}]}
  - node: {pkg: scratch_assist, exec: planner, output: screen, on_exit: shutdown}
  - node:
      pkg: scratch_assist
      exec: guard
      output: screen
      on_exit: shutdown
      sigterm_timeout: "20"  # time to back out
      param: [{name: use_sim_time, value: true}]
  - node:
      pkg: scratch_assist
      exec: behaviour
      output: screen
      on_exit: shutdown
      param:
        - {name: use_sim_time, value: true}
        - {name: forbidden_parts, value: $(var forbidden_parts), type: str}
