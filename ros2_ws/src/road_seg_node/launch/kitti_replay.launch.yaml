launch:
  - arg: {name: drive, default: "", description: The folder of a KITTI raw drive; empty for a synthetic one.}
  - arg: {name: out, default: "", description: A folder for replay.mp4; empty for no video.}
  - arg: {name: rate, default: "1.0", description: "Speed, relative to the recording."}
  - arg: {name: delay, default: "1.0", description: Seconds for listeners to find the nodes before the first frame.}
  - arg: {name: loop, default: "false", description: Start again at the end.}
  - arg: {name: image, default: /kitti/image_rect_color, description: Where to publish the pictures.}
  - arg: {name: camera_info, default: /kitti/camera_info, description: Where to publish their calibration.}
  - include: {file: $(find-pkg-share road_seg_node)/launch/road_seg.launch.yaml}
  - node:
      pkg: road_seg_node
      exec: kitti_replay
      output: screen
      on_exit: shutdown
      param:
        - {name: drive, value: $(var drive), type: str}
        - {name: out, value: $(var out), type: str}
        - {name: rate, value: $(var rate), type: float}
        - {name: delay, value: $(var delay), type: float}
        - {name: loop, value: $(var loop), type: bool}
      remap:
        - {from: image, to: $(var image)}
        - {from: camera_info, to: $(var camera_info)}
        - {from: overlay, to: /road_seg_node/overlay}
