# The shipped scene model, stage 1 of 3. KITTI Road's stereo pairs teach the depth. models/scene.md gives the commands.
extends: road.yaml
classes: scene
input_size: [960, 288]
crop_size: [384, 192]
network: {architecture: scale_net, encoder: mobilenetv4_conv_small.e2400_r224_in1k, encoder_stride: 32, widths: [128, 96, 64, 48]}
sources:
  - {dataset: kitti_semantics, weight: 6, zoom: [0.7, 1.6], stretch: 0.2, rotation_deg: 4, hue_deg: 12, objects: 0.6}
  - {dataset: camvid, weight: 2.5, zoom: [0.7, 1.4], stretch: 0.2, rotation_deg: 4, hue_deg: 12, objects: 0.7}
  - {dataset: kitti_road, weight: 1.5, zoom: [0.7, 1.4], stretch: 0.2, rotation_deg: 4, hue_deg: 12, focus: 0}
steps: 1200
batch_size: 12
learning_rate: 0.0012
overlap_weight: 1.5
depth_weight: 0.5
