"""The demo's video: the scene, the segmentation, and the force on the tool."""

import cv2
import numpy as np

from scratch_assist import limits

_PLOT_HEIGHT_PX, _MARGIN_PX, _TOP_PX = 170, 60, 44
_SPAN_S, _TOP_N = 25.0, 6.0
_PAPER, _INK, _FAINT, _BAND, _TRACE = (24, 26, 30), (235, 235, 235), (130, 134, 140), (34, 64, 48), (255, 170, 50)


def compose(
    scene: np.ndarray, overlay: np.ndarray | None, caption: str, forces: list[tuple[float, float]]
) -> np.ndarray:
    """One RGB frame. `forces` holds (time in s, force in N), oldest first."""
    pictures = np.hstack([scene, np.zeros_like(scene) if overlay is None else overlay])
    plot = np.full((_PLOT_HEIGHT_PX, pictures.shape[1], 3), _PAPER, np.uint8)
    right_px, bottom_px = plot.shape[1] - 20, _PLOT_HEIGHT_PX - 12

    def row(force_n: float) -> int:
        return round(bottom_px - min(force_n, _TOP_N) / _TOP_N * (bottom_px - _TOP_PX))

    cv2.rectangle(plot, (_MARGIN_PX, row(limits.BAND_N[1])), (right_px, row(limits.BAND_N[0])), _BAND, cv2.FILLED)
    for force_n in (0, *limits.BAND_N):
        _write(plot, f"{force_n:.0f} N", (20, row(force_n) + 5), 0.45, _FAINT)
    _write(plot, caption, (20, 30), 0.7, _INK)
    if forces:
        now_s, start_s = forces[-1][0], max(forces[0][0], forces[-1][0] - _SPAN_S)
        trace = [
            (_MARGIN_PX + (t - start_s) / _SPAN_S * (right_px - _MARGIN_PX), row(f)) for t, f in forces if t >= start_s
        ]
        cv2.polylines(plot, [np.array(trace, np.int32)], False, _TRACE, 2, cv2.LINE_AA)
        _write(plot, f"force {forces[-1][1]:.1f} N    simulated time {now_s:.1f} s", (right_px - 400, 30), 0.6, _TRACE)
    return np.vstack([pictures, plot])


def _write(image: np.ndarray, text: str, origin: tuple[int, int], scale: float, colour: tuple[int, int, int]) -> None:
    cv2.putText(image, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 1, cv2.LINE_AA)
