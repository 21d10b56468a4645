# Oliveira et al.'s recipe for Part-Net. Their rate of 1e-10 is for a loss summed over 300×300 pixels; ours is a mean.
classes: parts
input_size: [320, 288]
crop_size: [320, 288]
network: {architecture: part_net}
sources: [{dataset: pascal_part, stretch: 0, rotation_deg: 30, hue_deg: 36, lighting: false}]
steps: 500000
batch_size: 1
staged: true
optimizer: sgd
momentum: 0.99
learning_rate: 0.000009
final_rate_share: 1
weight_decay: 0.0005
overlap_weight: 0
