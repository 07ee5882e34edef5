"""Turns an exported net into one that runs in 8 bits."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

from training.nets import PIXEL_MIDDLE, PIXEL_SPREAD
from training.reader_data import READERS_PART
from training.render.records import Array


class _Batches(CalibrationDataReader):
    def __init__(self, batches: Iterable[dict[str, Array]]) -> None:
        self._feeds = (
            {"pixels": batch["pixels"][READERS_PART][n : n + 64], "up": batch["up"][n : n + 64]}
            if "up" in batch
            else {"pixels": batch["pixels"][n : n + 4]}
            for batch in batches
            for n in range(0, len(batch["pixels"]), 64 if "up" in batch else 4)
        )

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantise(net: Path, batches: Iterable[dict[str, Array]]) -> None:
    """Rewrite `net` with 8-bit convolutions, their ranges set by batches of typical pixels."""
    with tempfile.TemporaryDirectory() as scratch:
        folded = Path(scratch) / "folded.onnx"
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded)
        onnxruntime.InferenceSession(net, options)
        nodes = onnx.load(folded).graph.node
        first, *_, last = (n for n, node in enumerate(nodes) if node.op_type == "Conv")
        # The finder only shifts and scales its pixels, so they are 8-bit values as they come.
        as_they_come = {
            node.output[0]: [
                {
                    "scale": np.array(1 / PIXEL_SPREAD, "f4"),
                    "zero_point": np.array(PIXEL_MIDDLE, "u1"),
                }
            ]
            for node in nodes
            if node.op_type == "Div" and all(other.op_type != "Clip" for other in nodes)
        }
        quantize_static(
            folded,
            folded,
            _Batches(batches),
            QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=[node.name for node in (*nodes[:first], nodes[last])],
            per_channel=True,
            reduce_range=True,  # Full 8-bit weights would saturate on AVX2 without VNNI.
            activation_type=QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True, "TensorQuantOverrides": as_they_come},
        )
        model = onnx.load(folded)
    if as_they_come:
        start = [node.op_type for node in model.graph.node].index("Transpose")
        transpose, *_, quantised = model.graph.node[start : start + 5]
        transpose.output[0] = quantised.output[0]
        del model.graph.node[start + 1 : start + 5]
    onnx.save(model, net)
