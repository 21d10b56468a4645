# The shipped parts model, stage 1 of 6: photographs, in small crops. models/parts.md gives the commands.
classes: parts
input_size: [416, 320]
crop_size: [192, 192]
sources:
  - {dataset: pascal_person_part, weight: 8.5, zoom: [0.45, 1.1], rotation_deg: 30, focus: 0.85}
  - {dataset: freiburg_sitting, weight: 1.5, zoom: [0.5, 1.3], rotation_deg: 30, hue_deg: 30, focus: 1, paste: 0.6, redress: 0.7}
steps: 3000
batch_size: 24
learning_rate: 0.001
final_rate_share: 0.7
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
