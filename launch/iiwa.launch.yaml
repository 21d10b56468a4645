# Scratching with a real KUKA iiwa, beside its running driver, force sensor, e-stop and camera. See docs/hardware.md.
launch:
  - arg: {name: config, description: Your copy of scratch_assist/config/iiwa.yaml.}
  - arg: {name: image, default: /zed/zed_node/rgb/color/rect/image, description: The rectified colour topic.}
  - arg: {name: camera_info, default: /zed/zed_node/rgb/color/rect/camera_info, description: Its calibration.}
  - arg: {name: depth, default: /zed/zed_node/depth/depth_registered, description: "Depth with the image's size and stamps."}
  - arg: {name: microphone, default: "", description: "Part of the microphone's name; empty for the system's default."}
  - arg: {name: segment, default: "true", description: False if part_seg_node runs on another machine.}
  - arg: {name: rviz, default: "false", description: "Open RViz; closing it ends the launch, which view.launch.py avoids."}
  - include: {if: $(var rviz), file: $(find-pkg-share scratch_assist)/launch/view.launch.yaml}
  - include:
      if: $(var segment)
      file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml
      arg: [{name: node, value: part_seg_node}, {name: use_sim_time, value: "false"}, {name: rviz, value: "false"}]
  - include:
      file: $(find-pkg-share speech_node)/launch/speech.launch.yaml
      arg:
        - {name: source, value: microphone}
        - {name: aloud, value: "true"}
        - {name: device, value: $(var microphone)}
        - {name: use_sim_time, value: "false"}
  - include:
      file: $(find-pkg-share scratch_assist)/launch/stack.launch.yaml
      arg:
        - {name: simulated, value: "false"}
        - {name: behaviour_package, value: scratch_assist}
        - {name: behaviour, value: behaviour}
