"""What `make` does before it installs, and what the package says that it needs."""

import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.conftest import require
from tests.helpers import ROOT


def test_each_lower_bound_is_the_version_that_is_tested():
    pins = re.findall(r"^(.+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.M)
    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [re.match(r"(.+)>=([^,]+)", each).groups() for each in ranges] == pins


@pytest.fixture
def make(tmp_path):
    require(shutil.which("make"), "make is not installed")
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return lambda *words: subprocess.run(
        ["make", *words], cwd=tmp_path, capture_output=True, text=True
    )


def pretend_to_be_old(path):
    path.write_text(
        f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 11, 7)\nexec(sys.argv[2])\n"
    )
    path.chmod(0o755)


def test_an_older_python_gets_one_line_and_nothing_is_installed(make, tmp_path):
    pretend_to_be_old(tmp_path / "old")
    done = make("run", f"PYTHON={tmp_path / 'old'}")
    assert done.returncode != 0
    assert done.stderr.startswith("nameclf needs Python 3.14 or later, and this is 3.11.")
    assert not (tmp_path / ".venv").exists()


@pytest.mark.parametrize("fault", [None, "unfinished", "older", "moved", "its Python is gone"])
def test_an_environment_is_rebuilt_unless_it_is_sound(make, tmp_path, fault):
    python, stamp = tmp_path / ".venv/bin/python", tmp_path / ".venv/run-ready"
    python.parent.mkdir(parents=True)
    if fault == "older":
        pretend_to_be_old(python)
    else:
        python.symlink_to(tmp_path / "gone" if fault == "its Python is gone" else sys.executable)
    if fault != "unfinished":
        stamp.write_text(str(tmp_path.parent if fault == "moved" else tmp_path.resolve()))
    planned = make("--dry-run", "run").stdout
    assert ("venv --clear" in planned, "pip install" in planned) == (bool(fault), bool(fault))
