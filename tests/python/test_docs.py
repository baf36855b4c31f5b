"""The docs' examples run, and their links lead somewhere."""

import re
import subprocess
import sys

import pytest

import wingline
from tests.python.conftest import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_a_python_example_runs(code, film, tmp_path):
    film.record(tmp_path / "green-sky.h5")
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("text", blocks("toml"))
def test_a_toml_example_runs(text, scenario, fly, tmp_path):
    if text.startswith("scenarios"):
        assert "0 could not run" in run("batch", scenario(text), "-o", tmp_path, expect=1).stdout
    else:
        assert wingline.validate(fly(text)).passed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
