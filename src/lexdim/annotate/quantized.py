"""Running a network of 8-bit integers over rows of bytes, under ONNX Runtime."""

import os
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

ZERO: Final = 128  # the byte for 0, where values can be negative


class Quantized:
    def __init__(self, path: Path) -> None:
        # Unless told before it loads, ONNX Runtime saves a device id and reports to Microsoft.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime  # here, because looking up words and pairs does not need it

        onnxruntime.disable_telemetry_events()  # for Windows, and a program that loaded it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # processes scale better than its threads
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, rows: Bytes) -> list[Bytes]:
        return [output[0, 0] for output in self._session.run(None, {"rows": rows[None, None]})]
