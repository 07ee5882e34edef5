"""Training's plumbing. These need the `train` extra, and train nothing that is kept."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from dicelens.models.config import SHIPPED  # noqa: E402
from dicelens.models.runtime import Net  # noqa: E402
from training.export import export, restore  # noqa: E402
from training.fitting import DEVICE, Course, Learner  # noqa: E402
from training.muon import evened  # noqa: E402
from training.recipe import COURSES  # noqa: E402
from training.replay import Replay  # noqa: E402


@pytest.mark.parametrize("name", [name for name in COURSES if not name.endswith("-live")])
def test_a_shipped_net_restores_and_exports_to_the_same_answers(name, tmp_path):
    net = COURSES[name].net()
    restore(net, SHIPPED / f"{name}.onnx")
    export(net, tmp_path / "again.onnx")
    side = {"numerals": 32, "verifier": 80}.get(name, 64)
    pixels = np.random.default_rng(0).integers(0, 256, (3, side, side, 3), np.uint8)
    more = {"up": np.ones((3, 3), "f4")} if name == "reader" else {}
    wanted = net(*map(torch.from_numpy, (pixels, *more.values())))
    wanted = (wanted[0] if isinstance(wanted, tuple) else wanted).detach().numpy()
    for path in (SHIPPED / f"{name}.onnx", tmp_path / "again.onnx"):
        assert Net(path)(pixels, **more)[0] == pytest.approx(wanted, abs=1e-3)


def test_a_learner_learns():
    def loss(net, batch):
        return {"error": (net(batch["x"]).float() - batch["x"][:, :1]).square().mean()}

    torch.manual_seed(0)
    course = Course(lambda: torch.nn.Linear(8, 20), loss, "any", 32, 8e-2)
    learner = Learner(course.net(), course, lambda: {"x": torch.randn(32, 8, device=DEVICE)})
    for step in range(400):
        learner.step(1 - step / 400)
    assert loss(learner.net.cpu(), {"x": torch.randn(100, 8)})["error"] < 0.01


def test_a_replay_draws_from_its_latest_harvests_only_and_keeps_samples_whole():
    replay, drawn = Replay(2), []
    for number in (1, 2, 3):
        pixels = torch.full((4, 2, 2, 3), 255 * (number % 2), dtype=torch.uint8)
        replay.add({"pixels": pixels, "harvest": torch.full((4,), number)})
        batch = replay.draw(200)
        assert torch.equal(batch["pixels"].mean((1, 2, 3)) > 100, batch["harvest"] % 2 == 1)
        drawn.append(set(batch["harvest"].tolist()))
    assert drawn == [{1}, {1, 2}, {2, 3}]


@pytest.mark.parametrize("shape", [(20, 60), (60, 20)])
def test_muon_evens_out_singular_values(shape):
    torch.manual_seed(0)
    uneven = torch.randn(shape) * torch.linspace(1, 10, shape[1])
    assert torch.linalg.svdvals(evened(uneven)).tolist() == pytest.approx([1] * 20, abs=0.35)
