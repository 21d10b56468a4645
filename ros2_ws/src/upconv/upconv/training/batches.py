"""Batches of varied crops, drawn from several datasets."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from upconv.datasets import open_dataset
from upconv.errors import DatasetError
from upconv.taxonomy import MERGES, UNLABELLED, both_sides
from upconv.training import augment
from upconv.training.config import Config, Source
from upconv.training.examples import Example, TargetSets, read_examples

_TOPS = ({"torso"}, {"torso", *MERGES["upper_arms"]}, {"torso", *both_sides("upper_arm", "lower_arm")})
_BOTTOMS = (both_sides("upper_leg"), both_sides("upper_leg", "lower_leg"), both_sides("upper_leg", "lower_leg"))
_GARMENTS = (_TOPS, _BOTTOMS, (both_sides("foot"),))


@dataclass(frozen=True)
class Crop:
    """One crop, or with a leading axis on each array a batch of them."""

    rgb: np.ndarray
    targets: np.ndarray
    log_metres_per_pixel: np.ndarray | None
    """NaN where unknown; None if the network estimates no depth."""

    def covered_by(self, other: "Crop", mask: np.ndarray) -> "Crop":
        depth, others = self.log_metres_per_pixel, other.log_metres_per_pixel
        return Crop(
            augment.paste(other.rgb, mask, self.rgb),
            np.where(mask, other.targets, self.targets),
            None if depth is None or others is None else np.where(mask, others, depth),
        )


@dataclass(frozen=True)
class _Pool:
    source: Source
    examples: list[Example]
    holding: list[tuple[int, list[Example]]]
    """For each kind of object, the examples that show one."""


class Batches:
    """Reads and checks every frame at once, so that a bad file is named before training starts."""

    def __init__(self, config: Config, data: Path) -> None:
        self._config, self._with_depth = config, config.network.architecture == "scale_net"
        self.sets = TargetSets(config.info.classes)
        places = {(s.dataset, s.folder or s.dataset, s.split): None for s in config.sources}
        datasets = {place: open_dataset(place[0], data / place[1], place[2]) for place in places}
        examples = {
            place: read_examples(
                dataset.for_classes(config.info.classes), place[1], config.info, self.sets, self._with_depth
            )
            for place, dataset in datasets.items()
        }
        self._pools = [self._pool(s, examples[s.dataset, s.folder or s.dataset, s.split]) for s in config.sources]
        self._backdrops = [pool for pool in self._pools if not pool.source.paste] or self._pools
        self._donors = {source: self._donors_for(source) for source in config.sources if source.graft}
        self._mirror = self.sets.mirror_table()

    def batch(self, step: int, process: int = 0, processes: int = 1) -> Crop:
        """One process's share of a step's crops. They depend only on seed and step, so resuming repeats none."""
        config = self._config
        shares = np.cumsum([s.weight * s.is_drawn_at(step / config.steps) for s in config.sources])
        evenly_spaced = np.arange(config.batch_size) + np.random.default_rng([config.seed, step]).random()
        pools = np.searchsorted(shares[:-1] / shares[-1], evenly_spaced / config.batch_size, side="right")
        crops = [
            self._sample(self._pools[pools[place]], np.random.default_rng([config.seed, step, place + 1]))
            for place in range(process, config.batch_size, processes)
        ]
        if config.side_weight:  # the side loss compares each crop with its mirror image
            crops += [self._mirrored(crop) for crop in crops]
        depths = [crop.log_metres_per_pixel for crop in crops if crop.log_metres_per_pixel is not None]
        rgb, targets = np.stack([crop.rgb for crop in crops]), np.stack([crop.targets for crop in crops])
        return Crop(rgb, targets, np.stack(depths) if depths else None)

    def _pool(self, source: Source, examples: list[Example]) -> _Pool:
        holding = defaultdict(list)
        for example in examples if source.objects else ():
            for target in example.boxes.keys() - {self.sets.background}:
                holding[target].append(example)
        if source.objects and not holding:
            raise DatasetError(f"{source.folder or source.dataset}: has no objects to centre crops on")
        return _Pool(source, examples, sorted(holding.items()))

    def _mirrored(self, crop: Crop) -> Crop:
        depth = None if crop.log_metres_per_pixel is None else crop.log_metres_per_pixel[:, ::-1]
        return Crop(cv2.flip(crop.rgb, 1), self._mirror[crop.targets[:, ::-1]], depth)

    def _sample(self, pool: _Pool, rng: np.random.Generator) -> Crop:
        source = pool.source
        crop = self._drawn(pool, rng)
        if source.splice and rng.random() < source.splice:
            columns = np.arange(crop.targets.shape[1])
            side = (columns < rng.uniform(0.15, 0.4) * len(columns))[:: rng.choice([-1, 1])]
            crop = crop.covered_by(self._drawn(pool, rng), np.broadcast_to(side, crop.targets.shape))
        if source.graft and rng.random() < source.graft:
            crop = self._with_graft(crop, source, rng)
        if rng.random() < source.redress:
            crop = self._redressed(crop, rng)
        if rng.random() < source.paste:
            crop = self._backdrop(rng).covered_by(crop, self.sets.is_foreground(crop.targets))
        rgb = crop.rgb
        if source.shadows and rng.random() < source.shadows:
            rgb = augment.shade(rgb, rng)
        saturation = rng.uniform(0.6, 1.4) * (rng.random() > 0.04) if source.lighting else 1
        rgb = augment.recolour(rgb, rng.uniform(-source.hue_deg, source.hue_deg), saturation)
        if source.lighting:
            rgb = augment.degrade(augment.relight(rgb, rng), rng)
        return replace(crop, rgb=rgb)

    def _redressed(self, crop: Crop, rng: np.random.Generator) -> Crop:
        rgb, pattern = crop.rgb, self._backdrop(rng).rgb
        for cuts in _GARMENTS:
            covered = self.sets.within_table(cuts[rng.integers(len(cuts))])
            rgb = augment.redress(rgb, cv2.LUT(crop.targets, covered), pattern, rng)
        return replace(crop, rgb=rgb)

    def _drawn(self, pool: _Pool, rng: np.random.Generator) -> Crop:
        source = pool.source
        return self._object(pool, rng) if rng.random() < source.objects else self._anywhere(pool, source.focus, rng)

    def _with_graft(self, crop: Crop, source: Source, rng: np.random.Generator) -> Crop:
        donors = self._donors[source]
        graft = self._object(donors[rng.integers(len(donors))], rng)
        return crop.covered_by(graft, cv2.LUT(graft.targets, self.sets.within_table(source.grafted)) > 0)

    def _donors_for(self, source: Source) -> list[_Pool]:
        """The sources that know their objects, each with only those that this one has grafted on."""
        wanted = self.sets.within_table(source.grafted)
        donors = [replace(pool, holding=[kind for kind in pool.holding if wanted[kind[0]]]) for pool in self._pools]
        if not (donors := [pool for pool in donors if pool.holding]):
            raise DatasetError(f"{source.folder or source.dataset}: no source with `objects` shows a `grafted` class")
        return donors

    def _backdrop(self, rng: np.random.Generator) -> Crop:
        return self._anywhere(self._backdrops[rng.integers(len(self._backdrops))], 0, rng)

    def _anywhere(self, pool: _Pool, focus: float, rng: np.random.Generator) -> Crop:
        example = pool.examples[rng.integers(len(pool.examples))]
        size = np.array(example.targets.shape[::-1])
        centre = rng.random(2) * size
        if rng.random() < focus and len(example.foreground_xy):
            centre = rng.choice(example.foreground_xy) + rng.normal(0, 0.05, 2) * size
        return self._cut(example, centre, pool.source, rng)

    def _object(self, pool: _Pool, rng: np.random.Generator) -> Crop:
        """Around one object. Every class is as likely, however rare."""
        target, examples = pool.holding[rng.integers(len(pool.holding))]
        example = examples[rng.integers(len(examples))]
        corner, extent = rng.choice(example.boxes[target]).reshape(2, 2)
        if margin := pool.source.object_margin_px:
            (left, top), (right, bottom) = np.maximum(corner - margin, 0), corner + extent + margin
            window, depth = np.s_[top:bottom, left:right], example.log_metres_per_pixel
            alone = Example(
                example.rgb[window], example.targets[window], None if depth is None else depth[window], corner
            )
            return self._cut(alone, extent / 2, pool.source, rng, example.targets.shape)
        slack = rng.uniform(-0.3, 0.3, 2) * self._config.crop_size
        return self._cut(example, corner + rng.random(2) * extent + slack, pool.source, rng)

    def _cut(
        self,
        example: Example,
        centre: np.ndarray,
        source: Source,
        rng: np.random.Generator,
        whole_shape: tuple[int, ...] | None = None,
    ) -> Crop:
        """`whole_shape` is that of the picture, where the example is only a piece of one."""
        crop_size, size = self._config.crop_size, np.array(example.targets.shape[::-1])
        scale = self._config.info.scale_for(*(whole_shape or size)) * augment.log_uniform(rng, *source.zoom)
        stretch, mirror = (1 + source.stretch) ** rng.uniform(-1, 1), rng.random() < source.mirror
        turn = augment.rotation(source.rotation_deg * rng.triangular(-1, 0, 1))
        linear = scale * turn @ np.diag([-stretch if mirror else stretch, 1 / stretch])
        transform = augment.crop_transform(linear, centre, size, crop_size)

        def warp(values: np.ndarray, outside: float, flags: int = cv2.INTER_NEAREST) -> np.ndarray:
            return cv2.warpAffine(values, transform, crop_size, flags=flags, borderValue=[outside] * 3)

        targets = warp(example.targets, UNLABELLED if whole_shape else self.sets.background)
        if source.near_share < 1 and len(example.foreground_xy):
            rows = example.foreground_xy[:, 1].min(), size[1]
            targets[augment.all_but_far(transform, crop_size, rows, source.near_share, rng)] = UNLABELLED
        depth = np.full(targets.shape, np.nan, np.float32) if self._with_depth else None
        if example.log_metres_per_pixel is not None:
            depth = warp(example.log_metres_per_pixel, math.nan) - math.log(scale)
        rgb = warp(example.rgb, rng.uniform(0, 255), cv2.INTER_LINEAR)
        return Crop(rgb, cv2.LUT(targets, self._mirror) if mirror else targets, depth)
