"""Half a minute of `wingline fly` in a 960x540 window, on an X server that shares the cores."""

import time

from tests.python.desk import Desk


def run(folder):
    desk = Desk()
    try:
        desk.start("fly", "-o", folder / "flight.toml", title="flying")
        for key in ("Right", "Down", "Left", "Up", "e"):
            desk.do("keydown", key)
            time.sleep(6)
            desk.do("keyup", key)
        print(" ", desk.finish().partition(": ")[2].strip())
    finally:
        desk.leave()
