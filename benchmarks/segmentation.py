"""One model's start-up time, time against picture size, idle load and peak memory. `upconv benchmark` has the rest.

./run python benchmarks/segmentation.py parts
"""

import resource
import sys
import time

SIZES = ((640, 480), (1920, 1080), (3840, 2160))
THREADS = 2


def main(model: str) -> None:
    start = time.perf_counter()
    import cv2  # imported here, because loading the libraries is most of the start-up
    import numpy as np

    from upconv import Segmenter
    from upconv.inference.model_file import sample_person

    segmenter = Segmenter.load(model, THREADS)
    sample = cv2.imread(str(sample_person()))[..., ::-1]
    labels = segmenter(cv2.resize(sample, SIZES[-1])).labels
    print(f"import to the first labels, at 4K: {time.perf_counter() - start:.2f} s")

    for size in SIZES:
        rgb, times_s = cv2.resize(sample, size), []
        for _ in range(30):
            start = time.perf_counter()
            labels = segmenter(rgb).labels
            times_s.append(time.perf_counter() - start)
        print(f"{labels.shape[1]}×{labels.shape[0]}: {1000 * np.median(times_s):.1f} ms")

    start = time.process_time()
    time.sleep(1)
    print(f"CPU time in the next idle second: {1000 * (time.process_time() - start):.0f} ms")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "parts")
