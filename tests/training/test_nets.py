"""Training's plumbing. These need the `train` extra, and train nothing that is kept."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from dicelens.models.config import SHIPPED  # noqa: E402
from dicelens.models.runtime import Net  # noqa: E402
from training.export import export, restore  # noqa: E402
from training.fitting import Schedule, fit  # noqa: E402
from training.muon import evened  # noqa: E402
from training.recipe import NETS  # noqa: E402


@pytest.mark.parametrize("name", NETS)
def test_a_shipped_net_restores_and_exports_to_the_same_answers(name, tmp_path):
    net = NETS[name][0]()
    restore(net, SHIPPED / f"{name}.onnx")
    export(net, tmp_path / "again.onnx")
    side = 32 if name == "numerals" else 64
    pixels = np.random.default_rng(0).integers(0, 256, (3, side, side, 3), np.uint8)
    more = {"up": np.ones((3, 3), "f4")} if name == "reader" else {}
    wanted = net(*map(torch.from_numpy, (pixels, *more.values())))
    wanted = (wanted if name == "finder" else wanted[0]).detach().numpy()
    for path in (SHIPPED / f"{name}.onnx", tmp_path / "again.onnx"):
        assert Net(path)(pixels, **more)[0] == pytest.approx(wanted, abs=1e-3)


def test_a_run_that_is_stopped_and_resumed_ends_where_an_unbroken_one_does(tmp_path):
    def run(checkpoint, stop_at=None):
        def report(step, _note):
            if step == stop_at:
                raise KeyboardInterrupt

        torch.manual_seed(0)
        net = torch.nn.Linear(8, 20)
        fit(
            net,
            lambda rng, size: {"x": rng.random((size, 8), np.float32)},
            lambda net, batch: {"error": (net(batch["x"]).float() - 1).square().mean()},
            Schedule(260, 4, 1e-2),
            (0,),
            tmp_path / checkpoint,
            report,
        )
        return net.weight

    with pytest.raises(KeyboardInterrupt):
        run("broken.pt", stop_at=230)
    assert torch.equal(run("broken.pt"), run("whole.pt"))


@pytest.mark.parametrize("shape", [(20, 60), (60, 20)])
def test_muon_evens_out_singular_values(shape):
    torch.manual_seed(0)
    uneven = torch.randn(shape) * torch.linspace(1, 10, shape[1])
    assert torch.linalg.svdvals(evened(uneven)).tolist() == pytest.approx([1] * 20, abs=0.35)
