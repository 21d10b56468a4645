# For a running Bumblebee2 or XB3 driver: a raw Bayer pair, from which the node computes depth.
launch:
  - arg: {name: camera, default: /stereo_camera, description: The driver's namespace.}
  - include:
      file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml
      arg:
        - {name: image, value: $(var camera)/left/image_raw}
        - {name: camera_info, value: $(var camera)/left/camera_info}
        - {name: right_image, value: $(var camera)/right/image_raw}
        - {name: right_camera_info, value: $(var camera)/right/camera_info}
