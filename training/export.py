"""Writes a net as ONNX, and reads its weights back so that training can go on from it."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from dicelens.vision.detect import numerals, verifier
from dicelens.vision.detect.crops import CROP_SIDE
from training.nets import Finder, NumeralNet, Reader, ShapeNet, Verifier

_OUTPUTS = {
    Finder: ["marks"],
    Reader: ["logits", "pose", "maps"],
    ShapeNet: ["logits", "pose", "maps", "numerals"],
    NumeralNet: ["logits", "pose"],
    Verifier: ["logits"],
}


def export(net: nn.Module, path: Path) -> None:
    """Batch norms stay unfolded, under their own names; ONNX Runtime folds them as it loads."""
    side = {NumeralNet: numerals.SIDE, Verifier: verifier.SIDE}.get(type(net), CROP_SIDE)
    inputs = {"pixels": torch.zeros((2, side, side, 3), dtype=torch.uint8)}
    if isinstance(net, Reader):
        inputs["up"] = torch.zeros((2, 3))
    outputs = next(names for kind, names in _OUTPUTS.items() if isinstance(net, kind))
    axes = {name: {0: "batch"} for name in (*inputs, *outputs)}
    if isinstance(net, Finder):
        axes["pixels"] |= {1: "height", 2: "width"}
        axes["marks"] |= {2: "rows", 3: "columns"}
    written = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter needs another package, and records this machine's paths in the file.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            net.eval(),
            tuple(inputs.values()),
            written,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    _in_bytes(model.graph)
    path.with_suffix(".partial").write_bytes(model.SerializeToString())
    path.with_suffix(".partial").replace(path)


def _in_bytes(graph: onnx.GraphProto) -> None:
    """Store each kernel as bytes and a step for each output, which keeps the nets under 10 MB.

    ONNX Runtime multiplies them out as it loads, and runs the net in 32 bits.
    """
    for kernel in [item for item in graph.initializer if len(item.dims) > 1]:
        name, values = kernel.name, numpy_helper.to_array(kernel)
        step = np.abs(values).max(axis=tuple(range(1, values.ndim)), keepdims=True) / 127 + 1e-12
        counts = (values / step).round().astype(np.int8)
        kernel.CopyFrom(numpy_helper.from_array(counts, f"{name}.bytes"))
        graph.initializer.append(numpy_helper.from_array(step, f"{name}.step"))
        wide = f"{name}.wide"
        graph.node.insert(0, helper.make_node("Mul", [wide, f"{name}.step"], [name]))
        graph.node.insert(0, helper.make_node("Cast", [kernel.name], [wide], to=TensorProto.FLOAT))


def restore(net: nn.Module, path: Path) -> None:
    """Load the weights of an exported net. Layers that it lacks stay as they are."""
    stored = {item.name: numpy_helper.to_array(item) for item in onnx.load(path).graph.initializer}
    state = net.state_dict()
    for name in state:
        if f"{name}.bytes" in stored:
            state[name] = torch.tensor(stored[f"{name}.bytes"] * stored[f"{name}.step"])
        elif name in stored:
            state[name] = torch.tensor(stored[name])
    net.load_state_dict(state)
