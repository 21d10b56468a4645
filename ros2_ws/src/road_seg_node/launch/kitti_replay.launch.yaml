launch:
  - arg: {name: drive, default: "", description: "A KITTI folder, a video, a bag or pictures; empty for a synthetic drive."}
  - arg: {name: topic, default: "", description: Which camera of a bag; empty for the likeliest.}
  - arg: {name: out, default: "", description: "A folder for a video, a bag, labels and centroids; empty for none."}
  - arg: {name: rate, default: "1.0", description: "Speed, relative to the recording."}
  - arg: {name: delay, default: "1.0", description: Seconds for listeners to find the nodes before the first frame.}
  - arg: {name: loop, default: "false", description: Start again at the end.}
  - arg: {name: image, default: /kitti/image_rect_color, description: Where to publish the pictures.}
  - arg: {name: camera_info, default: /kitti/camera_info, description: Where to publish their calibration.}
  - arg: {name: model, default: "", description: A shipped model or an ONNX file; empty for the node's own.}
  - arg:
      name: node
      default: $(if $(equals x$(var model) xparts) part_seg_node road_seg_node)
      description: "Which node to run: road_seg_node or part_seg_node."
  - let: {name: geometry, value: raw}  # the replay's camera_info holds the distortion that its pictures have, if any
  - include: {file: $(find-pkg-share upconv_ros)/launch/camera_node.launch.yaml}
  - node:
      pkg: road_seg_node
      exec: kitti_replay
      output: screen
      on_exit: shutdown
      param:
        - {name: drive, value: $(var drive), type: str}
        - {name: topic, value: $(var topic), type: str}
        - {name: out, value: $(var out), type: str}
        - {name: node, value: $(var node), type: str}
        - {name: rate, value: $(var rate), type: float}
        - {name: delay, value: $(var delay), type: float}
        - {name: loop, value: $(var loop), type: bool}
      remap:
        - {from: image, to: $(var image)}
        - {from: camera_info, to: $(var camera_info)}
