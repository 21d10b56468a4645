# The shipped parts model, stage 3 of 6: larger crops, and joints that teach the sides in photographs.
classes: parts
input_size: [416, 320]
crop_size: [256, 256]
sources:
  - {dataset: pascal_person_part, weight: 4.5, zoom: [0.55, 1.25], rotation_deg: 25, focus: 0.8}
  - {dataset: lsp_extended, weight: 1.4, zoom: [0.7, 1.3], rotation_deg: 25, focus: 1}
  - {dataset: freiburg_sitting, weight: 0.9, zoom: [0.55, 1.25], rotation_deg: 30, hue_deg: 30, focus: 1, paste: 0.4, redress: 0.7}
  - {dataset: folder, folder: rendered_people, weight: 3.2, zoom: [0.7, 1.25], rotation_deg: 25, focus: 0.9, paste: 0.25, redress: 0.25}
steps: 5500
batch_size: 20
learning_rate: 0.0006
overlap_weight: 1.5
bfloat16: true
seed: 3
frozen:  # the layers whose gradients cost most on a CPU
  - encoder.conv_stem
  - encoder.bn1
  - encoder.blocks.2.0.dw_start.conv
  - encoder.blocks.2.0.dw_mid.conv
  - encoder.blocks.3.1.dw_start.conv
  - encoder.blocks.3.1.dw_mid.conv
  - encoder.blocks.3.2.dw_mid.conv
  - encoder.blocks.3.3.dw_mid.conv
