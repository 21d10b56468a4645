# Only mirroring and cropping.
extends: part_net.yaml
sources: [{dataset: pascal_person_part, zoom: [1, 1], stretch: 0, hue_deg: 0, lighting: false}]
