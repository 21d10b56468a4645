# RViz on the host's X11 or XWayland screen. Allow it first: xhost +si:localuser:$USER
x-display: &display
  environment:
    DISPLAY: ${DISPLAY:?there is no screen}
  volumes:
    - /tmp/.X11-unix:/tmp/.X11-unix:ro

services:
  demo:
    <<: *display
    command: [ros2, launch, scratch_assist, demo.launch.py, "rviz:=true"]
  replay:
    <<: *display
    command: [ros2, launch, road_seg_node, kitti_replay.launch.py, "rviz:=true", "loop:=true"]
