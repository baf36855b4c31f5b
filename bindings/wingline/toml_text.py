"""Python's values as TOML, laid out as a scenario is written."""

import json
import re
from collections.abc import Mapping


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else toml_value(key)


def toml_value(value: object) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return (
            "{ "
            + ", ".join(f"{_key(key)} = {toml_value(new)}" for key, new in value.items())
            + " }"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value)


def toml_pairs(table: Mapping[str, object]) -> str:
    return "".join(f"{_key(key)} = {toml_value(value)}\n" for key, value in table.items())


def toml_document(table: Mapping[str, object], path: tuple[str, ...] = ()) -> str:
    """Tables two deep get headers; deeper ones are inline."""
    inner = {
        key: value for key, value in table.items() if isinstance(value, dict) and len(path) < 2
    }
    pairs = toml_pairs({key: value for key, value in table.items() if key not in inner})
    header = f"\n[{'.'.join(map(_key, path))}]\n" if path and pairs else ""
    return (
        header + pairs + "".join(toml_document(each, (*path, key)) for key, each in inner.items())
    )
