# The shipped parts model, stage 5 of 6: sides lifted from joints, people from all round, and rooms with nobody in them.
extends: parts_3.yaml
input_size: [448, 352]
sources:
  - {dataset: folder, folder: pascal_sided, weight: 10.5, zoom: [0.55, 1.2], rotation_deg: 25, focus: 0.8}
  - {dataset: lsp_extended, weight: 1.6, zoom: [0.65, 1.2], rotation_deg: 25, focus: 1}
  - {dataset: freiburg_sitting, weight: 2, zoom: [0.45, 1.15], rotation_deg: 25, hue_deg: 30, focus: 1, paste: 0.4, redress: 0.7}
  - {dataset: folder, folder: rendered_people, weight: 2.2, zoom: [0.6, 1.2], rotation_deg: 25, focus: 0.9, paste: 0.25, redress: 0.25}
  - {dataset: folder, folder: rendered_varied, weight: 2.9, zoom: [0.4, 1.3], rotation_deg: 40, focus: 0.9, paste: 0.4, redress: 0.3}
  - {dataset: houses, weight: 0.8, zoom: [0.7, 1.4], rotation_deg: 10}
steps: 5500
learning_rate: 0.0006
seed: 5
