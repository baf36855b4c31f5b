"""Each way to install, in a clean environment away from the checkout."""

import os
import subprocess
import sys

import pytest

from tests.python.conftest import ROOT

pytestmark = pytest.mark.full
OUTSIDER = """
#include <iostream>
#include "render/export/export.hpp"
#include "render/renderer.hpp"
#include "sim/film/record.hpp"
#include "sim/scenario/scenario.hpp"

int main() {
  using namespace wingline;
  record(load_film("green-sky", {DATA, {}}), "film.h5");
  export_track("film.h5", "film.csv", 0);
  const Stage stage("film.h5");
  std::vector<std::uint8_t> pixels(32 * 18 * 4);
  Renderer(stage, quality_named("draft"), {32, 18}).draw(0, pixels.data());
  return pixels[2] > pixels[0] ? 0 : 1;  // the sky is blue
}
"""
OUTSIDER_BUILD = """
cmake_minimum_required(VERSION 3.22)
project(outsider CXX)
find_package(wingline 0.1 REQUIRED)
add_executable(outsider main.cpp)
target_link_libraries(outsider wingline::sim wingline::render)
target_compile_definitions(outsider PRIVATE DATA="${wingline_DATA}")
"""


@pytest.fixture(scope="module")
def cached(tmp_path_factory):
    """An environment in which the three builds compile each file only once."""
    folder = tmp_path_factory.mktemp("builds")
    return os.environ | {
        "TMPDIR": str(folder),
        "CCACHE_BASEDIR": str(folder),
        "CCACHE_DIR": str(ROOT / "build/ccache"),
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()),
        "SKBUILD_BUILD_DIR": "build",
    }


@pytest.fixture(scope="module")
def dist(cached, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([ROOT / "run", "wheel", folder], env=cached, check=True)
    return folder


@pytest.mark.parametrize("source", ["*manylinux*.whl", "*.tar.gz", "git"])
def test_the_demo_runs_once_installed(source, dist, cached, green_sky, tmp_path):
    (package,) = [f"git+file://{ROOT}"] if source == "git" else dist.glob(source)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "-q", package], env=cached, check=True)
    subprocess.run([tmp_path / "env/bin/wingline", "demo", "--to", "0.2"], cwd=tmp_path, check=True)
    assert (tmp_path / "out/green-sky.h5").read_bytes() == green_sky.read_bytes()
    assert (tmp_path / "out/green-sky.mp4").exists()
    assert [*tmp_path.glob("env/lib/*/site-packages/wingline/_sim.pyi")]
    if source.endswith(".whl"):
        # It takes nothing from the system that a bare Debian lacks.
        (kernel,) = tmp_path.glob("env/lib/*/site-packages/wingline/_sim.*.so")
        lines = subprocess.check_output(["ldd", kernel], text=True).splitlines()
        outside = {
            line.split(".so")[0].strip()
            for line in lines
            if "=>" in line and str(tmp_path) not in line
        }
        assert outside <= {
            "libc",
            "libm",
            "libstdc++",
            "libgcc_s",
            "libz",
            "libresolv",
            "libpthread",
            "libdl",
        }


def test_an_outside_cmake_project_finds_the_package(green_sky, tmp_path):
    (tmp_path / "main.cpp").write_text(OUTSIDER)
    (tmp_path / "CMakeLists.txt").write_text(OUTSIDER_BUILD)
    for words in (
        [
            "cmake",
            "--install",
            ROOT / "build/dev",
            "--prefix",
            "prefix",
            "--component",
            "Unspecified",
        ],
        ["cmake", "-GNinja", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"],
        ["ninja", "-C", "build"],
        ["build/outsider"],
    ):
        subprocess.run(words, cwd=tmp_path, check=True)
    assert (tmp_path / "film.h5").read_bytes() == green_sky.read_bytes()
