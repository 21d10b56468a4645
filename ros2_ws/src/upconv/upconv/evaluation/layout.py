"""Scores arranged as tables, for the terminal and the report alike."""

from collections.abc import Mapping
from typing import Any

from upconv.evaluation.kitti import CURVE_SCORES

_KITTI_HEADINGS = ("MaxF", "AP", "PRE", "REC", "FPR", "FNR")


def score_tables(scores: Mapping[str, Any]) -> list[list[dict[str, Any]]]:
    """The single figures, KITTI's categories, the classes, and the merged classes: those that there are, as rows."""
    rest = {name: value for name, value in scores.items() if value is not None}
    categories = []
    for prefix in [name.removesuffix("average_precision") for name in scores if name.endswith("average_precision")]:
        figures = {
            heading: rest.pop(prefix + name) for heading, name in zip(_KITTI_HEADINGS, CURVE_SCORES, strict=True)
        }
        categories.append({"from_above": prefix.rstrip("_") or "urban_road", **figures})
    merged = [{"merged_class": name, "iou": iou} for name, iou in rest.pop("iou_11", {}).items()]
    by_class = {name: rest.pop(name) for name, value in list(rest.items()) if isinstance(value, dict)}
    classes = [
        {"class": label, **{name: values.get(label) for name, values in by_class.items()}}
        for label in by_class.get("iou", ())
    ]
    single = [{"measure": name, "value": value} for name, value in rest.items()]
    return [table for table in (single, categories, classes, merged) if table]
