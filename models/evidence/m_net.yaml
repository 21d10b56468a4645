# M-Net in Part-Net's place.
extends: part_net.yaml
network: {architecture: m_net, encoder: mobilenetv4_conv_small.e2400_r224_in1k, head_width: 64}
steps: 680
