"""Loading the native library, and calling it."""
import ctypes
import os
import sys
from pathlib import Path
from typing import Any, TypeVar

from . import native

Struct = TypeVar("Struct", bound=ctypes.Structure)
Owner = TypeVar("Owner", bound="Owned")

FILE_NAME = {"win32": "tactus_c.dll", "darwin": "libtactus_c.dylib"}.get(sys.platform, "libtactus_c.so")
ERRORS = {value: name.removeprefix("TACTUS_ERROR_").lower() for name, value in vars(native).items()
          if name.startswith("TACTUS_ERROR_")}

_loaded: ctypes.CDLL | None = None


class Error(Exception):
    """Its code is the C API's, as in "stale" or "not_playing", or "library" for one that cannot be used."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def load(path: str | os.PathLike[str]) -> None:
    """Uses this library, such as one with your game in it, and not the package's own. Call it before anything else."""
    global _loaded
    if _loaded is not None:
        raise Error("library", "a native library is already loaded")
    try:
        found = ctypes.CDLL(os.path.abspath(path) if os.path.exists(path) else os.fspath(path))
    except OSError as error:
        raise Error("library", f"the native library cannot be loaded: {error}") from error
    if not hasattr(found, "tactus_version"):
        raise Error("library", f"the native library {path} is not of Tactus")
    level = found.tactus_api_level() if hasattr(found, "tactus_api_level") else 1
    if level < native.TACTUS_API_LEVEL:
        raise Error("library", f"the native library {path} is older than this package: it has level {level} of the C "
                               f"API, and level {native.TACTUS_API_LEVEL} is needed")
    for name, (result, *parameters) in native.FUNCTIONS.items():
        function = getattr(found, name)
        function.restype, function.argtypes = result, parameters
    _loaded = found


def library() -> ctypes.CDLL:
    if _loaded is None:
        own = Path(__file__).with_name(FILE_NAME)
        load(own if own.exists() else FILE_NAME)
    assert _loaded is not None
    return _loaded


def call(name: str, *arguments: Any) -> bool:
    """Raises an Error for an error. False stands for TACTUS_NONE."""
    function = getattr(library(), "tactus_" + name)
    try:
        for kind, value in zip(function.argtypes, arguments):
            if isinstance(value, int) and kind is not ctypes.c_double and kind(value).value != value:
                raise OverflowError(f"{value} is out of range")  # ctypes would cut it down to size
        result: int = function(*arguments)
    except (ctypes.ArgumentError, OverflowError) as error:
        raise Error("argument", f"tactus_{name}: {error}") from error
    if result < native.TACTUS_OK:
        raise Error(ERRORS.get(result, "internal"), library().tactus_last_error().decode(errors="replace"))
    return result == native.TACTUS_OK


def sized(kind: type[Struct], **members: Any) -> Struct:
    return kind(size=ctypes.sizeof(kind), **members)


def fetch(kind: type[Struct], name: str, *arguments: Any) -> Struct:
    """Calls a function whose last parameter is a struct to fill in."""
    filled = sized(kind)
    call(name, *arguments, filled)
    return filled


def make(name: str, *arguments: Any) -> ctypes.c_void_p:
    """Calls a function whose last parameter is a handle to fill in."""
    handle = ctypes.c_void_p()
    call(name, *arguments, handle)
    return handle


def bytes_of(given: native.tactus_bytes) -> bytes:
    return ctypes.string_at(given.data, given.size)


def text_of(given: native.tactus_bytes) -> str:
    return bytes_of(given).decode(errors="replace")


def c_text(text: str | os.PathLike[str] | None) -> bytes | None:
    if text is not None and "\0" in os.fspath(text):
        raise Error("argument", f"{text!r} has a zero character in it")
    return None if text is None else os.fspath(text).encode()


def now() -> float:
    """The monotonic clock that present times are on, in seconds."""
    nanoseconds: int = library().tactus_now()
    return nanoseconds / 1e9


def games() -> list[tuple[str, str]]:
    """The name and version of each game that was built into the library."""
    found: list[tuple[str, str]] = []
    game = sized(native.tactus_game)
    while call("library_game", len(found), game):
        found.append((text_of(game.name), text_of(game.version)))
    return found


class Owned:
    """Something that the library holds until `close`, or the end of a `with`."""

    def __init__(self, kind: str, handle: ctypes.c_void_p) -> None:
        self._kind = kind
        self._handle = handle
        self._is_open = True

    def close(self) -> None:
        if self._is_open:
            call(self._kind + "_destroy", self._handle)
        self._is_open = False

    def __enter__(self: Owner) -> Owner:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
