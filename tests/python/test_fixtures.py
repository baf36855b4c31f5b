"""Tracks and scenarios of format version 1, which every release must open. Never remake them."""

import lzma

import h5py
import numpy as np
import pytest

import wingline
from tests.python.conftest import ROOT

FIXTURES = ROOT / "tests/fixtures/version-1"


@pytest.mark.parametrize("kind", ["aircraft", "birds", "swarm", "log"])
def test_a_track_and_its_source_open_whole(kind, tmp_path):
    (path := tmp_path / "old.h5").write_bytes(
        lzma.decompress((FIXTURES / f"{kind}.h5.xz").read_bytes())
    )
    track = wingline.open(path)
    with h5py.File(path) as file:
        stored = []
        file.visititems(
            lambda name, item: stored.append("/" + name) if isinstance(item, h5py.Dataset) else None
        )
        for name in stored:
            wanted = file[name].asstr() if file[name].dtype.kind == "S" else file[name]
            assert np.array_equal(track.read(name), wanted[()]), name
    # A later release may fly it to other bits.
    assert {check.name for check in wingline.validate(track).with_status("fail")} <= {"determinism"}
    assert wingline.still(track, 1, quality="draft", size=(64, 36)).std() > 5
    wingline.export(track, tmp_path / "old.glb")
    film = wingline.load(FIXTURES / ("log.igc" if kind == "log" else f"{kind}.toml"))
    assert (film.names, film.frame_count) == (track.names, track.frame_count)
    assert film[film.names[0]].position(track.time) == pytest.approx(
        track[film.names[0]].position, abs=0.05
    )
