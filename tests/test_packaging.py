"""The wheel holds the whole product, and the package keeps its promises about imports."""

import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import dicelens

ROOT = Path(__file__).parent.parent
LINKED = ("calibration", "models", "rules", "sample_images", "vision")
BUILD = """
import os, shutil, sys
from setuptools import build_meta
out = sys.argv[1]
sdist = build_meta.build_sdist(out)
shutil.unpack_archive(os.path.join(out, sdist), out)
os.chdir(os.path.join(out, sdist.removesuffix(".tar.gz")))
build_meta.build_wheel(out)
"""


def files_in(folder):
    return [
        path
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    ]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Each file's size in a wheel built from the source distribution of a copy of the tree."""
    source, out = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("dist")
    for folder in ("dicelens", *LINKED):
        shutil.copytree(ROOT / folder, source / folder, symlinks=True)
    for file in ("LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / file, source)
    built = subprocess.run([sys.executable, "-c", BUILD, out], cwd=source, capture_output=True)
    assert built.returncode == 0, built.stderr.decode()
    with zipfile.ZipFile(next(out.glob("*.whl"))) as archive:
        return {entry.filename: entry.file_size for entry in archive.infolist()}


def test_the_wheel_holds_every_module_and_data_file_and_nothing_else(wheel):
    expected = {path.relative_to(ROOT).as_posix() for path in files_in(ROOT / "dicelens")} | {
        f"dicelens/{path.relative_to(ROOT).as_posix()}"
        for folder in LINKED
        for path in files_in(ROOT / folder)
    }
    assert {name for name in wheel if ".dist-info/" not in name} == expected


def test_the_models_ship_and_weigh_at_most_ten_megabytes(wheel):
    assert any(name.endswith(".onnx") for name in wheel)
    learnt = ("dicelens/models/", "dicelens/calibration/colour/fitted/")
    assert sum(size for name, size in wheel.items() if name.startswith(learnt)) <= 10_000_000


def test_the_rules_import_only_the_standard_library():
    imported = set()
    for path in (ROOT / "rules").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"dicelens"}


@pytest.mark.parametrize(
    "code",
    ["import dicelens", "from dicelens.cli.app import main; main(['--help'])"],
    ids=["import", "help"],
)
def test_nothing_heavy_loads_before_it_is_needed(code):
    heavy = {"PIL", "cv2", "fastapi", "onnxruntime", "pydantic", "sklearn"}
    script = f"{code}\nimport sys; sys.exit(' '.join({heavy} & sys.modules.keys()) or None)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_each_public_name_is_lazy_typed_and_documented():
    tree = ast.parse((ROOT / "dicelens" / "__init__.py").read_text(encoding="utf-8"))
    typed = {
        alias.name: node.module.removeprefix("dicelens.")
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("dicelens.")
        for alias in node.names
    }
    assert typed == dicelens._MODULE_OF
    assert sorted(typed) == sorted(dicelens.__all__)
    assert set(dicelens.__all__) <= set(dir(dicelens))
    for name in dicelens.__all__:
        assert getattr(dicelens, name).__doc__, name
        assert not list((ROOT / "dicelens").glob(name)), f"a submodule would hide {name}"
    assert not hasattr(dicelens, "no_such_name")


def test_reading_a_photo_loads_only_what_it_needs(samples):
    script = (
        "import sys; from dicelens.cli.app import main; main(['read', '--json', sys.argv[1]])\n"
        "heavy = {'dicelens.rules', 'fastapi', 'pydantic', 'rich', 'scipy', 'sklearn'}\n"
        "sys.exit(' '.join(heavy & sys.modules.keys()) or None)"
    )
    command = [sys.executable, "-c", script, samples / "blast-of-flame.jpg"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
