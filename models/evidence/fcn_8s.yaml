# FCN-8s in Part-Net's place.
extends: part_net.yaml
network: {architecture: fcn_8s, encoder: mobilenetv4_conv_small.e2400_r224_in1k, head_width: 64, wide_border: false}
