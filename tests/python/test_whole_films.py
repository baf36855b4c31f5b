"""The shipped films, and a large colony, from end to end."""

import numpy as np
import pytest

from tests.python.conftest import run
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
