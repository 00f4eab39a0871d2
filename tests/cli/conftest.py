import csv
import io
import sys

import pytest

from nameclf import cli


@pytest.fixture
def run(monkeypatch, capfd):
    """The command's own entry point, without the wait for a new process to import torch."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["nameclf", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            cli.main()
        out, err = capfd.readouterr()
        run.stderr = err
        assert (end.value.code or 0) == status, err
        return err if status else out

    return run


@pytest.fixture
def model_file(toy_mlp, tmp_path):
    toy_mlp.save(tmp_path / "m.nameclf")
    return tmp_path / "m.nameclf"


def rows(output):
    return list(csv.DictReader(io.StringIO(output)))
