# Part-Net at full size, for long enough to show that it learns.
extends: full_fast_net.yaml
classes: parts_4
input_size: [256, 192]
crop_size: [160, 160]
network: {architecture: part_net}
sources: [{dataset: freiburg_sitting, zoom: [0.85, 1.15], rotation_deg: 10, focus: 1}]
steps: 120
batch_size: 1
learning_rate: 0.0001
