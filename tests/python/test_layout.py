"""Dependencies point one way."""

import re

import pytest

from tests.python.conftest import ROOT

NO_GRAPHICS = "sim/(core|track)/|render/(mesh|surfaces|export)/|render/(stage|reel)"


@pytest.mark.parametrize(
    ("folders", "may_include"),
    [
        ("sim/core", "sim/core/"),
        ("sim/track", "sim/(core|track)/"),
        ("sim", "sim/"),
        ("render", "sim/(core|track)/|render/"),
        (
            "render/mesh render/surfaces render/export render/window",
            NO_GRAPHICS + "|render/window/",
        ),
    ],
)
def test_cpp_includes_only_what_lies_below_it(folders, may_include):
    includes = [
        (path, name)
        for folder in folders.split()
        for path in (ROOT / folder).rglob("*pp")
        for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
    ]
    assert includes
    assert [each for each in includes if not re.match(may_include, each[1])] == []


def test_only_the_command_line_and_the_top_level_import_validation():
    package = ROOT / "bindings/wingline"
    users = {
        path for path in package.rglob("*.py") if "from wingline.validation" in path.read_text()
    }
    assert {path for path in users if path.parent.name != "cli"} == {package / "__init__.py"}
