# The whole stack against Gazebo. Needs scratch_sim, which package.xml cannot list because it depends on this package.
launch:
  - arg: {name: part, default: left_upper_leg, description: "The part that the person asks for, such as right_lower_arm."}
  - arg: {name: seed, default: "0", description: "Draws the person, their pose, place and voice, the room and the noise."}
  - arg: {name: out, default: "", description: "A folder for result.json and demo.mp4. With it the launch ends after one order."}
  - arg: {name: video, default: "true", description: Write demo.mp4.}
  - arg: {name: rviz, default: "false", description: Open RViz; closing it ends the launch.}
  - arg: {name: gui, default: "false", description: Open Gazebo's window.}
  - arg:
      name: microphone
      default: "false"
      description: "true, or part of a microphone's name, to give the orders yourself. Not with out."
  - arg: {name: segment, default: "true", description: False if part_seg_node runs on another machine.}
  - arg: {name: carer, default: "false", description: A carer stands beside the chair.}
  - arg:
      name: method
      default: upconv
      description: "How the spot and the arm's pose are chosen; paper is the mean pixel and one attempt."
      choice: [{value: upconv}, {value: paper}]
  - arg: {name: drills, default: "", description: "For ./run faults: the drills to run instead of the order."}
  - arg: {name: scene, default: "", description: "For ./run trials and faults: the seed's scene, already drawn."}

  - include: {file: $(find-pkg-share upconv_ros)/launch/environment.launch.yaml}
  - node:
      if: $(var rviz)
      pkg: rviz2
      exec: rviz2
      args: -d $(find-pkg-share scratch_assist)/rviz/scratch.rviz
      on_exit: shutdown
      param: [{name: use_sim_time, value: true}]
  - node:
      pkg: scratch_sim
      exec: simulator
      output: screen
      on_exit: shutdown
      sigterm_timeout: 90.0  # it runs on while the arm backs out
      param:
        - {name: part, value: $(var part), type: str}
        - {name: seed, value: $(var seed), type: int}
        - {name: out, value: $(var out), type: str}
        - {name: video, value: $(var video), type: bool}
        - {name: gui, value: $(var gui), type: bool}
        - {name: microphone, value: $(var microphone), type: str}
        - {name: carer, value: $(var carer), type: bool}
        - {name: drills, value: $(var drills), type: str}
        - {name: scene, value: $(var scene), type: str}
  # Trials and drills take the camera's pose from the hardware's config instead of TF, which spares a process.
  - let: {name: batch, value: $(not-equals x$(var scene) x)}
  - include: {unless: $(var batch), file: $(find-pkg-share scratch_assist)/launch/robot_model.launch.yaml}
  - node:
      pkg: speech_node
      exec: speech_node
      output: screen
      on_exit: shutdown
      param:
        - {name: source, value: topic}
        - {name: aloud, value: $(and $(not-equals $(var microphone) false) $(equals x$(var out) x)), type: bool}
  # The simulated camera starts late and pauses under load; the behaviour watches it in simulated time.
  - node:
      if: $(var segment)
      pkg: part_seg_node
      exec: part_seg_node
      output: screen
      on_exit: shutdown
      param: [{name: silence_s, value: 3600.0}]
  - let: {name: paper, value: $(equals $(var method) paper)}
  - include:
      file: $(find-pkg-share scratch_assist)/launch/stack.launch.yaml
      arg:
        - {name: simulated, value: "true"}
        - {name: config, value: $(if $(var batch) $(find-pkg-share scratch_assist)/config/iiwa.yaml)}
        - {name: behaviour_package, value: $(if $(var paper) scratch_sim scratch_assist)}
        - {name: behaviour, value: $(if $(var paper) paper_behaviour behaviour)}
        - {name: depth, value: depth}
        - {name: camera_info, value: camera_info}
