# Part-Net over a small encoder. Each other comparison changes one thing in it; docs/papers.md gives the results.
extends: ../parts_1.yaml
classes: parts_4
input_size: [352, 256]
crop_size: [192, 192]
network: {architecture: part_net, encoder: mobilenetv4_conv_small.e2400_r224_in1k, head_width: 64, wide_border: false}
sources: [{dataset: pascal_person_part, stretch: 0, rotation_deg: 30, hue_deg: 36, lighting: false}]
steps: 1150
batch_size: 16
final_rate_share: 0
