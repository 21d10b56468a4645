# The stack as in the demo, with no simulator: the test plays the sensors and the clock from bags.
launch:
  - include: {file: $(find-pkg-share part_seg_node)/launch/part_seg.launch.yaml}
  - include:
      file: $(find-pkg-share speech_node)/launch/speech.launch.yaml
      arg: [{name: source, value: topic}, {name: device, value: ""}, {name: aloud, value: "false"}]
  - include: {file: $(find-pkg-share scratch_assist)/launch/robot_model.launch.yaml}
  - include:
      file: $(find-pkg-share scratch_assist)/launch/stack.launch.yaml
      arg:
        - {name: simulated, value: "true"}
        - {name: config, value: ""}
        - {name: behaviour_package, value: scratch_assist}
        - {name: behaviour, value: behaviour}
