import os

import nbformat
import pytest
from nbclient import NotebookClient

from tests.python.conftest import BIN, ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def plots_in(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_stored_with_its_plots(path, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    notebook = nbformat.read(path, 4)
    stored = plots_in(notebook)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": path.parent}}).execute()
    assert stored == plots_in(notebook) > 0
