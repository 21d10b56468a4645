# The shipped road model, stage 2 of 3: whole widths place the ego lane, and the far road counts as it does from above.
extends: road.yaml
crop_size: [768, 160]
sources:
  - {dataset: kitti_road, weight: 5.6, zoom: [0.85, 1.25], stretch: 0.15, rotation_deg: 3, focus: 0.9, objects: 0.5, near_share: 0.15}
  # A camera nearer the ground sees the same road flattened.
  - {dataset: kitti_road, weight: 0.9, zoom: [0.8, 1.3], stretch: 0.9, rotation_deg: 6, focus: 0.9, near_share: 0.15}
  - {dataset: kitti_semantics, weight: 1.8, zoom: [0.85, 1.3], stretch: 0.2, rotation_deg: 3, near_share: 0.15}
  - {dataset: camvid, weight: 1.7, zoom: [1, 1.6], stretch: 0.3, rotation_deg: 5, near_share: 0.3}
steps: 2200
batch_size: 8
learning_rate: 0.0007
overlap_weight: 1
seed: 2
