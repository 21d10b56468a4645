# Oliveira et al.'s recipe for Fast-Net on roads: whole pictures, no rotation. 1e-9 for a sum over 500×500 pixels.
extends: part_net.yaml
classes: road
input_size: [896, 288]
crop_size: [896, 288]
network: {architecture: fast_net}
sources: [{dataset: kitti_road, stretch: 0, hue_deg: 36, lighting: false}]
steps: 250000
momentum: 0.9
learning_rate: 0.00025
final_rate_share: 0
decay_power: 0.9
