# For a GoPro, a drone or any other single camera: either a running driver's topic, or `source`.
launch:
  - arg: {name: source, default: "", description: "A video file, a device such as /dev/video0, or a stream's URL."}
  - arg: {name: image, default: /image_raw, description: The colour topic.}
  - include: {file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml}
  - node:
      if: $(not-equals x$(var source) x)
      pkg: upconv_ros
      exec: video_source
      output: screen
      on_exit: shutdown
      env: [{name: OPENCV_LOG_LEVEL, value: ERROR}]
      param:
        - {name: source, value: $(var source), type: str}
        - {name: calibration, value: $(var calibration), type: str}
      remap:
        - {from: image, to: $(var image)}
        - {from: camera_info, to: $(var camera_info)}
