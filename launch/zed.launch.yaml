# For a running zed_wrapper.
launch:
  - arg: {name: camera, default: /zed/zed_node, description: The driver's node.}
  - arg: {name: old_names, default: "false", description: True for zed_wrapper up to 5.0.}
  - arg:
      name: image
      default: $(var camera)/rgb/$(if $(var old_names) image_rect_color color/rect/image)
      description: The rectified colour topic.
  - arg:
      name: camera_info
      default: $(var camera)/rgb/$(if $(var old_names) camera_info color/rect/camera_info)
      description: Its calibration.
  - arg: {name: depth, default: $(var camera)/depth/depth_registered, description: Depth that is registered to the image.}
  - include: {file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml}
