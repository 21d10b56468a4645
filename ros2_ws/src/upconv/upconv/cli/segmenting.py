"""The commands that work on a user's own files."""

from pathlib import Path
from typing import Annotated

import typer

from upconv.cli.options import Device, Model, Threads
from upconv.defaults import KITTI_SERVER, VIDEO_SIDE_PX


def segment(
    model: Model,
    inputs: Annotated[list[Path], typer.Argument(help="Pictures, videos, bags, KITTI folders, and folders of them.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the results.")],
    overlay: Annotated[bool, typer.Option(help="Also paint the labels over each picture and recording.")] = True,
    centroids: Annotated[bool, typer.Option(help="Also write where each part or class is, as JSON lines.")] = True,
    topic: Annotated[str | None, typer.Option(help="Which camera of a bag; by default the likeliest.")] = None,
    video_side: Annotated[
        int, typer.Option(min=64, help="Halve an overlay video until no side has more pixels.")
    ] = VIDEO_SIDE_PX,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Write class ids to OUT/STEM.png for a picture, and to OUT/STEM/000000.png… for a video, bag or drive."""
    import cv2

    from upconv.batch.segment_files import Options, segment_files
    from upconv.batch.workers import Workers

    cv2.setNumThreads(1)  # the workers keep the cores busy
    options = Options(overlay, centroids, topic, video_side)
    failures = segment_files(Workers(model, threads, device), inputs, out, options)
    raise typer.Exit(1 if failures else 0)


def download(
    drive: Annotated[str, typer.Argument(help="A drive of KITTI's raw data.")] = "2011_09_26_drive_0001",
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for KITTI's days.")] = Path("kitti"),
    server: Annotated[
        str, typer.Option(help="Where the zip files are; by default with KITTI's makers.")
    ] = KITTI_SERVER,
) -> None:
    """Get a KITTI drive and its calibration, and print its folder. KITTI is for non-commercial use."""
    from upconv.download import download_drive

    print(download_drive(drive, out, server))
