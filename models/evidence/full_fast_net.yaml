# Fast-Net over VGG-16 on KITTI Road, in about twenty minutes on one core.
classes: road
input_size: [640, 192]
crop_size: [320, 128]
network: {architecture: fast_net}
sources: [{dataset: kitti_road, zoom: [0.8, 1.3], hue_deg: 15, focus: 0.95, near_share: 0.2}]
steps: 1600
batch_size: 2
optimizer: adamw
learning_rate: 0.00015
bfloat16: true
frozen: [encoder.0, encoder.2, encoder.5, encoder.7]  # conv1 and conv2
