# The shipped road model, stage 3 of 3: roads with other roads' verges, shadows, and a wider range of scales.
extends: road_2.yaml
sources:
  - {dataset: kitti_road, weight: 5.6, zoom: [0.75, 1.4], stretch: 0.2, rotation_deg: 4, focus: 0.9, objects: 0.4, near_share: 0.15, splice: 0.4, shadows: 0.3}
  - {dataset: kitti_road, weight: 1.2, zoom: [0.8, 1.3], stretch: 1, rotation_deg: 6, focus: 0.9, near_share: 0.15, shadows: 0.3}
  - {dataset: kitti_semantics, weight: 1.8, zoom: [0.8, 1.4], stretch: 0.25, rotation_deg: 4, near_share: 0.15, splice: 0.3, shadows: 0.3}
  - {dataset: camvid, weight: 1.4, zoom: [1, 1.6], stretch: 0.3, rotation_deg: 5, near_share: 0.3, shadows: 0.3}
steps: 2200
weight_decay: 0.1
seed: 3
