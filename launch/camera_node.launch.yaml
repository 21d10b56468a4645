# One camera node on any topics. The launch files of the nodes and of the cameras all include this one.
launch:
  - arg: {name: model, default: "", description: A shipped model or an ONNX file; empty for the node's own.}
  - arg:
      name: node
      default: $(if $(or $(equals x$(var model) xroad) $(equals x$(var model) xscene)) road_seg_node part_seg_node)
      description: Which node to run; road_seg_node by default for the models road and scene.
      choice: [{value: part_seg_node}, {value: road_seg_node}]
  - arg: {name: image, default: image, description: "The colour topic, Image or CompressedImage."}
  - arg: {name: camera_info, default: camera_info, description: Its calibration; needed for 3-D outputs.}
  - arg: {name: depth, default: depth, description: Depth that is registered to the image.}
  - arg: {name: right_image, default: right/image, description: The right camera of a pair that has no depth topic.}
  - arg: {name: right_camera_info, default: right/camera_info, description: The right camera's calibration.}
  - arg: {name: device, default: cpu, description: "cpu, or cuda for an NVIDIA GPU."}
  - arg: {name: calibration, default: "", description: A calibration file to use in place of camera_info.}
  - arg: {name: geometry, default: auto, description: "raw or rectified, where the image topic's name does not say."}
  - arg: {name: mask_file, default: "", description: A picture that is black where the robot sees its own body.}
  - arg: {name: params_file, default: $(find-pkg-share upconv_ros)/config/no_parameters.yaml, description: Any other parameters.}
  - arg: {name: use_sim_time, default: "false", description: Take the time from /clock.}
  - arg: {name: rviz, default: "false", description: Open RViz; closing it ends the launch.}
  - arg: {name: rviz_frame, default: "", description: "RViz's fixed frame; empty for base_footprint (road) or camera_optical."}
  - include: {file: $(find-pkg-share upconv_ros)/launch/environment.launch.yaml}
  - node:
      if: $(var rviz)
      pkg: rviz2
      exec: rviz2
      args: >-
        -d $(find-pkg-share $(var node))/rviz/$(var node).rviz
        -f $(if $(not-equals x$(var rviz_frame) x) $(var rviz_frame) $(if $(equals $(var node) road_seg_node) base_footprint camera_optical))
      on_exit: shutdown
      param: [{name: use_sim_time, value: $(var use_sim_time), type: bool}]
  - node:
      pkg: $(var node)
      exec: $(var node)
      output: screen
      on_exit: shutdown
      env:  # keep image-sized blocks in the heap, instead of mapping fresh pages for each frame
        - {name: MALLOC_TRIM_THRESHOLD_, value: "134217728"}
        - {name: MALLOC_MMAP_THRESHOLD_, value: "33554432"}
      param:
        - {name: model, value: $(var model), type: str}
        - {name: device, value: $(var device), type: str}
        - {name: calibration, value: $(var calibration), type: str}
        - {name: geometry, value: $(var geometry), type: str}
        - {name: mask_file, value: $(var mask_file), type: str}
        - {name: use_sim_time, value: $(var use_sim_time), type: bool}
        - {from: $(var params_file)}
      remap:
        - {from: image, to: $(var image)}
        - {from: camera_info, to: $(var camera_info)}
        - {from: depth, to: $(var depth)}
        - {from: right/image, to: $(var right_image)}
        - {from: right/camera_info, to: $(var right_camera_info)}
