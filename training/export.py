"""Writes a net as ONNX, and reads its weights back so that training can go on from it."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx import helper, numpy_helper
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
    _halve(model.graph)
    path.with_suffix(".partial").write_bytes(model.SerializeToString())
    path.with_suffix(".partial").replace(path)


def _halve(graph: onnx.GraphProto) -> None:
    """Store the kernels in 16 bits, which keeps all the nets under 10 MB. They run in 32."""
    for kernel in (item for item in graph.initializer if len(item.dims) > 1):
        name, widened = kernel.name, f"{kernel.name}.widened"
        kernel.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(kernel).astype("f2"), name))
        for node in graph.node:
            node.input[:] = [widened if given == name else given for given in node.input]
        graph.node.insert(0, helper.make_node("Cast", [name], [widened], to=onnx.TensorProto.FLOAT))


def restore(net: nn.Module, path: Path) -> None:
    """Load the weights of an exported net. Layers that it lacks stay as they are."""
    stored = {item.name: numpy_helper.to_array(item) for item in onnx.load(path).graph.initializer}
    state = net.state_dict()
    state |= {name: torch.from_numpy(stored[name].copy()) for name in state.keys() & stored.keys()}
    net.load_state_dict(state)
