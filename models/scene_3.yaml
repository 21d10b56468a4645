# The shipped scene model, stage 3 of 3: rare objects are pasted into other streets.
extends: scene_2.yaml
sources:
  - dataset: kitti_semantics
    weight: 7.2
    zoom: [0.7, 1.6]
    stretch: 0.25
    rotation_deg: 5
    hue_deg: 15
    objects: 0.5
    splice: 0.25
    shadows: 0.2
    graft: 0.6
    grafted: [person, rider, bicycle, motorcycle, traffic_sign, traffic_light, fence, truck, bus]
  - {dataset: camvid, weight: 1.5, zoom: [0.7, 1.4], stretch: 0.25, rotation_deg: 5, hue_deg: 15, objects: 0.9}
  - {dataset: kitti_road, weight: 1.3, zoom: [0.7, 1.4], stretch: 0.2, rotation_deg: 4, hue_deg: 12, focus: 0}
steps: 4000
learning_rate: 0.0008
weight_decay: 0.1
depth_weight: 1.5
seed: 3
