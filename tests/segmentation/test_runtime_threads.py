import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

from upconv.inference import runtimes
from upconv.inference.model_file import find_model


def test_threads_take_turns_for_openvino_s_first_call_and_no_longer(monkeypatch):
    """The deadlock itself comes only now and then, so this looks for its cause: two first calls at once."""
    calls, second_has_begun, both = [], threading.Event(), threading.Barrier(2, timeout=120)

    def infer(_):
        calls.append("begin")
        if len(calls) == 1:
            second_has_begun.wait(0.3)
        elif len(calls) < 4:
            second_has_begun.set()
        else:
            both.wait()
        calls.append("end")
        return SimpleNamespace(to_tuple=tuple)

    monkeypatch.setattr(runtimes.OpenVino, "_turn", threading.Lock())
    monkeypatch.setattr(runtimes, "compile_openvino", lambda *_: SimpleNamespace(infer=infer))
    engines = [runtimes.OpenVino(find_model("road"), 1) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        for _ in range(2):
            list(pool.map(lambda engine: engine(np.zeros((1, 32, 32, 3), np.uint8)), engines))
    assert calls == ["begin", "end"] * 2 + ["begin", "begin", "end", "end"]
