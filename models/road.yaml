# The shipped road model, stage 1 of 3. models/road.md gives the commands.
classes: road
input_size: [768, 224]
crop_size: [448, 160]
network: {widths: [128, 96, 48, 16]}
sources:
  - {dataset: kitti_road, weight: 6.5, zoom: [0.65, 1.3], rotation_deg: 3, focus: 0.85}
  - {dataset: kitti_semantics, weight: 1.5, zoom: [0.65, 1.3], rotation_deg: 3}
  - {dataset: camvid, weight: 2, zoom: [0.7, 1.3], rotation_deg: 5}
steps: 2800
learning_rate: 0.001
bfloat16: true
frozen:  # the layers whose gradients cost most on a CPU
  - encoder.conv_stem
  - encoder.bn1
  - encoder.blocks.2.0.dw_start.conv
  - encoder.blocks.2.0.dw_mid.conv
  - encoder.blocks.3.1.dw_start.conv
  - encoder.blocks.3.1.dw_mid.conv
  - encoder.blocks.3.2.dw_mid.conv
  - encoder.blocks.3.3.dw_mid.conv
