# Ansari et al.'s recipe on Cityscapes: fine, coarse, single objects, rotated pictures, then ten epochs of fine again.
classes: scene
input_size: [2048, 1024]
crop_size: [800, 800]
network: {architecture: scale_net}
sources:
  - &fine {dataset: cityscapes, during: [0, 0.35], zoom: [1, 1], stretch: 0, hue_deg: 0, lighting: false, focus: 0}
  - {<<: *fine, during: [0.35, 0.6], dataset: cityscapes_coarse, folder: cityscapes, split: train_extra}
  - {<<: *fine, during: [0.6, 0.77], objects: 1, object_margin_px: 50}
  - {<<: *fine, during: [0.77, 0.944], rotation_deg: 15}
  - {<<: *fine, during: [0.944, 1]}
steps: 535500  # 180 epochs of 2,975 pictures
batch_size: 1
optimizer: sgd
learning_rate: 0.00002
decay_power: 0.7
weight_decay: 0.0005
overlap_weight: 0
