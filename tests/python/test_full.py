"""The slow proofs: the whole film, other builds, kills, and the wheel."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.python.conftest import BIN, ROOT, run
from tests.python.test_render import decode, most_flashes_in_a_second

pytestmark = pytest.mark.full


@pytest.mark.parametrize(
    ("name", "seconds"), [("green-sky", 122), ("swallows", 100), ("locusts", 32)]
)
def test_the_demo_leaves_the_whole_film_and_it_is_safe_to_watch(tmp_path, name, seconds):
    assert "PASSED" in run("demo", name, "-o", tmp_path).stdout
    small = decode(tmp_path / f"{name}.mp4", "-s", "48x27", "-f", "rawvideo", "-pix_fmt", "rgb24")
    frames = np.frombuffer(small, np.uint8).reshape(-1, 27, 48, 3)
    assert len(frames) == seconds * 24
    assert most_flashes_in_a_second(frames) <= 3
    assert frames.std(axis=(1, 2, 3)).min() > 4, "no frame is blank"


def test_a_thousand_birds_get_a_day_that_passes(tmp_path):
    run("simulate", "swallows", "-o", tmp_path / "many.h5", "--set", "colony.count=1000")
    assert "PASSED" in run("validate", tmp_path / "many.h5").stdout


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("clang", ["-DCMAKE_CXX_COMPILER=clang++"]),
        ("sanitized", ["-DCMAKE_BUILD_TYPE=None", "-DWINGLINE_SANITIZE=address,undefined"]),
    ],
)
def test_another_build_passes_the_kernels_tests_and_has_its_bits(name, options):
    build = ROOT / "build" / name
    common = ["-GNinja", "-DWINGLINE_TESTS=ON", "-DWINGLINE_RENDER=OFF"]
    subprocess.run(["cmake", "-S", ROOT, "-B", build, *common, *options], check=True)
    subprocess.run(["ninja", "-C", build, f"-j{os.cpu_count()}", "wingline_tests"], check=True)
    subprocess.run([build / "tests/wingline_tests", "--gtest_brief=1"], check=True)


@pytest.fixture(params=["simulate", "render"])
def long_job(request, green_sky, tmp_path):
    """A command that takes several seconds, and the earlier output that it would replace."""
    output = tmp_path / {"simulate": "out.h5", "render": "out.mp4"}[request.param]
    output.write_text("earlier")
    words = {
        "simulate": ["green-sky", "--fps", "1000", "--set", "shot.18.seconds=200"],
        "render": [green_sky, "--quality", "draft", "--to", "20"],
    }[request.param]
    return [BIN / "wingline", request.param, *words, "-o", output], output


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_job_leaves_the_earlier_output(long_job, how):
    words, output = long_job
    process = subprocess.Popen(words, stderr=subprocess.PIPE, text=True)
    while len([*output.parent.iterdir()]) == 1:
        time.sleep(0.01)
    time.sleep(random.Random(how).uniform(0.2, 1))
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert output.read_text() == "earlier"
    assert how == signal.SIGKILL or [*output.parent.iterdir()] == [output]


def test_a_job_that_runs_out_of_room_says_so(long_job):
    words, output = long_job
    done = subprocess.run(
        words,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000)),
    )
    assert (done.returncode, done.stderr) == (
        2,
        f"wingline: {output}: cannot write: File too large\n",
    )
    assert output.read_text() == "earlier"
    assert [*output.parent.iterdir()] == [output]


def test_the_installed_package_works_away_from_the_checkout(green_sky, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "-q", ROOT], check=True)
    subprocess.run([tmp_path / "env/bin/wingline", "demo", "--to", "0.2"], cwd=tmp_path, check=True)
    assert (tmp_path / "out/green-sky.h5").read_bytes() == green_sky.read_bytes()
    assert (tmp_path / "out/green-sky.mp4").exists()
    assert [*tmp_path.glob("env/lib/*/site-packages/wingline/_sim.pyi")]
