# A tenth of the crops show Freiburg's two training people.
extends: part_net.yaml
sources:
  - {dataset: pascal_person_part, weight: 9, stretch: 0, rotation_deg: 30, hue_deg: 36, lighting: false}
  - {dataset: freiburg_sitting, weight: 1, stretch: 0, rotation_deg: 30, hue_deg: 36, lighting: false}
