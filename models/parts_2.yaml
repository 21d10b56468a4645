# The shipped parts model, stage 2 of 6: rendered people join, and teach the sides from every viewpoint.
classes: parts
input_size: [416, 320]
crop_size: [224, 224]
sources:
  - {dataset: pascal_person_part, weight: 5.7, zoom: [0.5, 1.2], rotation_deg: 30, focus: 0.85}
  - {dataset: freiburg_sitting, weight: 1, zoom: [0.5, 1.25], rotation_deg: 30, hue_deg: 30, focus: 1, paste: 0.5, redress: 0.7}
  - {dataset: folder, folder: rendered_people, weight: 3.3, zoom: [0.65, 1.25], rotation_deg: 25, focus: 0.9, paste: 0.25, redress: 0.2}
steps: 2800
batch_size: 24
learning_rate: 0.0008
final_rate_share: 0.7
bfloat16: true
seed: 2
frozen:  # the layers whose gradients cost most on a CPU
  - encoder.conv_stem
  - encoder.bn1
  - encoder.blocks.2.0.dw_start.conv
  - encoder.blocks.2.0.dw_mid.conv
  - encoder.blocks.3.1.dw_start.conv
  - encoder.blocks.3.1.dw_mid.conv
  - encoder.blocks.3.2.dw_mid.conv
  - encoder.blocks.3.3.dw_mid.conv
