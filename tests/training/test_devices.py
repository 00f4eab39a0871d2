"""A GPU that can't be used, and memory that runs out."""

import subprocess
import sys

import pytest
import torch

from nameclf import Classifier
from nameclf.errors import TrainingError
from nameclf.training.devices import needing_memory
from nameclf.workspace.jobs import Queue
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace
from tests.helpers import ROOT, command, until


@pytest.fixture
def broken_gpu(tmp_path, monkeypatch):
    """In new processes torch says that there is a GPU, and then really fails to use one."""
    (tmp_path / "sitecustomize.py").write_text(
        "import torch\ntorch.cuda.is_available = lambda: True"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def test_a_worker_falls_back_to_the_cpu_and_says_so(broken_gpu, toy):
    queue, workspace = Queue(), Workspace.owners()
    notes = []
    for device in ("auto", "cpu"):
        run = queue.submit(
            workspace, workspace.add_data(toy), "mlp", 0, {"device": device, "start": "scratch"}
        )
        until(lambda run=run: Run(run.folder).is_over)
        notes.append(Run(run.folder).result.notes)
    queue.close()
    assert notes[0][0].startswith("It trained on the CPU, since the GPU could not be used: ")
    assert notes[1] == []


def test_the_builtin_model_needs_no_gpu(broken_gpu):
    assert '"Nakamura","Japanese"' in command("predict", "Nakamura", check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="capping a process's memory needs Linux")
def test_running_out_of_memory_names_what_to_lower():
    script = """
import resource, psutil
from nameclf import Classifier, NameclfError
from tests.helpers import made_up_names

frame = made_up_names(15_000)
Classifier("rnn", epochs=1, max_rows=100, device="cpu").fit(frame["surname"], frame["nationality"])
resource.setrlimit(resource.RLIMIT_AS, [psutil.Process().memory_info().vms + 400_000_000] * 2)
for model, settings in [
    ("cnn", {"width": 2048, "batch_size": 65_536}), ("mlp", {"width": 190, "buckets": 1_000_000})
]:
    try:
        Classifier(model, device="cpu", **settings).fit(frame["surname"], frame["nationality"])
    except NameclfError as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "There was not enough memory. Lower batch_size or width.",
        "There was not enough memory. Lower width, max_features or buckets.",
    ], done.stderr


def test_a_full_gpu_is_named_and_other_faults_are_not_blamed_on_memory():
    with (
        pytest.raises(TrainingError, match=r"GPU ran out.*width, or set device"),
        needing_memory("width"),
    ):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")
    with pytest.raises(RuntimeError, match="size"), needing_memory("width"):
        torch.ones(2) @ torch.ones(3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
def test_a_real_gpu_that_runs_out_of_memory(toy):
    assert Classifier("rnn", epochs=1, start="scratch").fit(toy).trained.notes == []
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(3e8 / torch.cuda.mem_get_info()[1])
    try:
        with pytest.raises(TrainingError, match="GPU ran out of memory"):
            Classifier(width=190, buckets=1_000_000).fit(toy)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
