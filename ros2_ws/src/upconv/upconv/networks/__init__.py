"""The networks, each written once over any timm encoder. Needs torch."""
