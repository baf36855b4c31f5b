"""The TOML files that Python reads: batches and input maps."""

import tomllib
from pathlib import Path
from typing import Any

from wingline.errors import WinglineError


def read_toml(path: Path, most: int, limit: str) -> tuple[str, dict[str, Any]]:
    """Its text and its table. `limit` says, for a message, that it may have `most` bytes."""
    try:
        if path.stat().st_size > most:
            raise WinglineError(f"{path}: too large; {limit}")
        text = path.read_text(encoding="utf-8-sig")
        return text, tomllib.loads(text)
    except OSError as error:
        raise WinglineError(f"{path}: cannot read: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WinglineError(f"{path}: not valid TOML in UTF-8: {error}") from error
