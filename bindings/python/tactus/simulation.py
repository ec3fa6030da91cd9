"""Running one of the library's games inside the program. `load` a library that has the game."""
import ctypes
import os
from collections.abc import Mapping

from . import native
from .client import Client
from .library import Owned, c_text, call, fetch, make, sized
from .scenes import Frame
from .schema import Ending, Match


class OfflineRoom(Owned):
    """A match with no server. With a manual clock, its time begins at 0 and moves only by `set_time`."""

    def __init__(self, game: str | None = None, *, game_options: Mapping[str, object] | None = None,
                 tick_rate: float | None = None, room_size: int | None = None, match: str | None = None,
                 seed: int | None = None, manual_clock: bool = False) -> None:
        options = fetch(native.tactus_offline_options, "offline_default_options")
        settings = [c_text(f"{name}={value}") for name, value in (game_options or {}).items()]
        options.game, options.match, options.manual_clock = c_text(game), c_text(match), manual_clock
        options.game_options, options.game_option_count = (ctypes.c_char_p * len(settings))(*settings), len(settings)
        options.tick_rate = options.tick_rate if tick_rate is None else tick_rate
        options.room_size = options.room_size if room_size is None else room_size
        options.has_seed, options.seed = seed is not None, seed or 0
        self._has_manual_clock = manual_clock
        super().__init__("offline", make("offline_create", options))

    def join(self, name: str | None = None, *, claims: str | None = None, spectate: bool = False) -> Client:
        player = sized(native.tactus_offline_player, name=c_text(name), claims=c_text(claims), spectate=spectate)
        client = Client.__new__(Client)
        client._adopt(make("offline_join", self._handle, player), self._has_manual_clock)
        return client

    def set_time(self, seconds: float) -> None:
        call("offline_set_time", self._handle, round(1e9 * seconds))


class Playback(Owned):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__("playback", make("playback_create", c_text(path)))
        self.match = Match(fetch(native.tactus_match, "playback_match", self._handle))
        recording = fetch(native.tactus_recording, "playback_recording", self._handle)
        self.first_tick, self.last_tick, self.ending = recording.first_tick, recording.last_tick, Ending.of(recording)

    def frame(self, tick: float) -> Frame:
        """Going back, or over a second forward, has no events."""
        return Frame(fetch(native.tactus_frame, "playback_frame", self._handle, tick), self.match.schema)
