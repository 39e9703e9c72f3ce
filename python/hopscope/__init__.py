"""Fast spectrograms.

`stft`, `istft` and `mel` transform arrays of NumPy, CuPy, PyTorch and JAX, where they lie. Gradients do not flow
through them. `picture` pools a recording of any length into an image, and `show` opens the window on one.
`read` gives a recording's samples, and the other functions do what the `hopscope` commands of their names do.
"""

import importlib
import os
from typing import TYPE_CHECKING

from . import _engine

__all__ = ["Picture", "count", "detect", "extract", "find", "group", "indices", "info", "istft", "levels", "measure",
           "mel", "picture", "read", "review", "show", "stft", "track"]
__version__: str = _engine.version

_engine.set_package_folder(os.fsencode(os.path.dirname(os.path.abspath(__file__))))
os.register_at_fork(after_in_child=_engine.start_afresh)

if TYPE_CHECKING:
    from ._commands import count, detect, extract, find, group, indices, info, levels, measure, read, review, track
    from ._pictures import Picture, picture, show
    from ._transforms import istft, mel, stft
else:
    def __getattr__(name: str) -> object:
        """A function's module, and NumPy, are imported when it is first used. So a data loader's workers start fast."""
        for module in ("._transforms", "._commands", "._pictures") if name in __all__ else ():
            if found := getattr(importlib.import_module(module, __name__), name, None):
                return globals().setdefault(name, found)
        raise AttributeError(f"module 'hopscope' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
