launch:
  - arg: {name: source, default: microphone, description: "microphone, topic, or the path of a sound file"}
  - arg: {name: device, default: "", description: "Part of the microphone's name; empty for the system's default"}
  - arg: {name: words, default: "", description: "Your copy of words.yaml; empty for the built-in words"}
  - arg: {name: aloud, default: "true", description: "Speak replies where there is a speaker"}
  - arg: {name: use_sim_time, default: "false", description: "Follow /clock"}
  - include: {file: $(find-pkg-share upconv_ros)/launch/environment.launch.yaml}
  - node:
      pkg: speech_node
      exec: speech_node
      output: screen
      on_exit: shutdown
      param:
        - {name: source, value: $(var source), type: str}
        - {name: device, value: $(var device), type: str}
        - {name: words, value: $(var words), type: str}
        - {name: aloud, value: $(var aloud), type: bool}
        - {name: use_sim_time, value: $(var use_sim_time), type: bool}
