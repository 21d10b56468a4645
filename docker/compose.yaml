# mkdir -p out && docker compose -f docker/compose.yaml run --rm demo   (or replay, or tests)
# Add -f docker/compose.display.yaml, compose.microphone.yaml or compose.gpu.yaml for those.
name: upconv

x-upconv: &upconv
  image: upconv:jazzy
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      USER_ID: ${USER_ID:-1000}
  init: true
  shm_size: 2gb  # each node takes 64 MB
  stop_signal: SIGINT  # ros2 launch leaves its nodes behind on SIGTERM
  stop_grace_period: 2m  # for the arm to back out
  volumes:
    - {type: bind, source: ../out, target: /opt/upconv/out, bind: {create_host_path: false}}

services:
  demo:
    <<: *upconv
    command: [ros2, launch, scratch_assist, demo.launch.py, "out:=out/demo"]
  replay:
    <<: *upconv
    command: [ros2, launch, road_seg_node, kitti_replay.launch.py, "out:=out/replay"]
  tests:
    <<: *upconv
    command:
      - bash
      - -ec
      - |
        colcon test --base-paths ros2_ws/src --event-handlers console_direct+ --return-code-on-test-failure
        python3 -m pytest tests/planners tests/full_ros/test_upstream.py tests/standalone/test_stand_ins.py
