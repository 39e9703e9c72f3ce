"""Python's keyword arguments as the commands' options."""

import datetime
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

Options = Mapping[str, Any]

_LISTS = {"columns", "percentiles", "show", "tracks"}
"""Their values are joined by commas. Those of any other option are a range, or a name with its parameter."""
_OF_TERMINALS = {"format", "help", "json", "output", "timing"}


def word_for(value: Any, separator: str = ":") -> str:
    if value is None:
        return ""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, (tuple, list)) or (isinstance(value, np.ndarray) and value.ndim > 0):
        return separator.join(word_for(part) for part in value)
    return str(value)


def words_for(options: Options) -> list[bytes]:
    """None and False leave an option out. `from_` is --from, `center=False` --no-center, `iq=False` --no-iq."""
    words = []
    for name, value in options.items():
        if name in _OF_TERMINALS:
            raise ValueError(f"There is no option {name} here.")
        if name == "center":
            name, value = "no_center", not value
        if name == "iq" and value is not None and not value:
            name, value = "no_iq", True
        is_flag = isinstance(value, (bool, np.bool_))
        if value is None or (is_flag and not value):
            continue
        option = "--" + name.removesuffix("_").replace("_", "-")
        text = "true" if is_flag else word_for(value, "," if name in _LISTS else ":")
        words += [f"{option}={text}"] if text else [option, ""]
    return [os.fsencode(word) for word in words]
