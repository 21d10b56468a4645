# The shipped parts model, stage 6 of 6: the scales of a first and a second look, and people who lie down.
extends: parts_5.yaml
second_look: [288, 320]
sources:
  - {dataset: folder, folder: pascal_sided, weight: 8, zoom: [0.45, 1.25], stretch: 0.15, rotation_deg: 25, focus: 0.8}
  - {dataset: folder, folder: pascal_sided, weight: 3, zoom: [0.4, 1.1], stretch: 0.15, rotation_deg: 60, focus: 0.9, paste: 0.7, redress: 0.3}
  - {dataset: lsp_extended, weight: 1.4, zoom: [0.5, 1.1], rotation_deg: 40, focus: 1}
  - {dataset: freiburg_sitting, weight: 2, zoom: [0.35, 1.35], rotation_deg: 25, hue_deg: 30, focus: 1, paste: 0.4, redress: 0.7}
  - {dataset: folder, folder: rendered_people, weight: 1.8, zoom: [0.55, 1.4], rotation_deg: 25, focus: 0.9, paste: 0.25, redress: 0.25}
  - {dataset: folder, folder: rendered_varied, weight: 1.8, zoom: [0.22, 1.8], rotation_deg: 40, focus: 0.9, paste: 0.4, redress: 0.3}
  # Seen from above, someone who lies down is someone standing, turned any way.
  - {dataset: folder, folder: rendered_varied, weight: 1.2, zoom: [0.45, 1.2], rotation_deg: 180, focus: 1, paste: 0.6, redress: 0.3}
  - {dataset: houses, weight: 0.8, zoom: [0.5, 2], rotation_deg: 10}
steps: 3600
learning_rate: 0.0005
weight_decay: 0.1
seed: 6
