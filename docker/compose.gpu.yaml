# An NVIDIA GPU, through the NVIDIA Container Toolkit: Gazebo and RViz render on it, and the replay's network runs on it.
x-gpu: &gpu
  image: upconv:jazzy-gpu
  build:
    args:
      MORE_PIP_PACKAGES: onnxruntime-gpu[cuda,cudnn]
  deploy:
    resources:
      reservations:
        devices:
          - {driver: nvidia, count: 1, capabilities: [gpu, compute, graphics, utility]}

services:
  demo: *gpu
  replay:
    <<: *gpu
    command: [ros2, launch, road_seg_node, kitti_replay.launch.py, "out:=out/replay", "device:=cuda"]
