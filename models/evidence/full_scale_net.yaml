# ScaleNet at full size over ResNet-50, for long enough to show that it learns.
classes: scene
input_size: [640, 192]
crop_size: [256, 128]
network: {architecture: scale_net, encoder: resnet50.a1_in1k}
sources: [{dataset: kitti_semantics, weight: 2, objects: 0.5}, {dataset: kitti_road, focus: 0}]
steps: 120
batch_size: 2
optimizer: adamw
learning_rate: 0.0005
bfloat16: true
frozen: [encoder.conv1, encoder.bn1, encoder.layer1]
