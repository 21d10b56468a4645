# The shipped scene model, stage 2 of 3: more pixels, and more crops of the rare and small classes.
extends: scene.yaml
input_size: [1056, 320]
crop_size: [320, 192]
sources:
  - {dataset: kitti_semantics, weight: 6.8, zoom: [0.7, 1.7], stretch: 0.25, rotation_deg: 5, hue_deg: 15, objects: 0.65}
  - {dataset: camvid, weight: 2.2, zoom: [0.7, 1.4], stretch: 0.25, rotation_deg: 5, hue_deg: 15, objects: 0.9}
  - {dataset: kitti_road, weight: 1, zoom: [0.7, 1.4], stretch: 0.2, rotation_deg: 4, hue_deg: 12, focus: 0}
steps: 2600
learning_rate: 0.001
overlap_weight: 2
seed: 2
