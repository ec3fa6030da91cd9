"""One player's connection to a server."""
import ctypes
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from . import native
from .library import Error, Owned, c_text, call, fetch, make, now, sized
from .records import EntityId, c_id, number_for, write_fields
from .scenes import Entity, Frame, Scene
from .schema import Ending, Match, Schema

STATES = ("connecting", "playing", "reconnecting", "closed")


class Prediction(Scene):
    """One tick of the guess at what the server will make of the player's input. It lasts for one call."""

    def __init__(self, handle: int, step: native.tactus_step, schema: Schema) -> None:
        super().__init__(step.scene, schema, step.own_entity)
        self._prediction = handle
        self.player, self.tick, self.seconds = step.player, step.tick, step.seconds
        self.presses = {button.name: int(step.presses[button.position]) for button in schema.buttons.children}
        # A button is true if it is held, or went down in this tick.
        self.input: dict[str, float] = {axis.name: step.axes[axis.position] for axis in schema.axes.children}
        self.input |= {button.name: bool(step.buttons >> button.position & 1 or self.presses[button.name])
                       for button in schema.buttons.children}

    def edit(self, entity: Entity, /, **fields: Any) -> None:
        """The entities that are edited are shown ahead of the rest."""
        writer = make("prediction_edit", self._prediction, self._position_of(entity))
        write_fields(writer, self._schema.kinds[entity.kind], fields)

    def teleport(self, entity: Entity, /, **fields: Any) -> None:
        call("prediction_teleport", self._prediction, self._position_of(entity))
        self.edit(entity, **fields)

    def spawn(self, kind: str, entity: EntityId, owner: int | None = None, /, **fields: Any) -> None:
        entry = self._schema.kinds[kind]
        write_fields(make("prediction_spawn", self._prediction, entry.position, c_id(entity),
                          -1 if owner is None else owner), entry, fields)

    def despawn(self, entity: Entity) -> None:
        call("prediction_despawn", self._prediction, self._position_of(entity))

    def play(self, name: str, number: int, data: bytes = b"") -> None:
        call("prediction_play", self._prediction, c_text(name), number, data, len(data))

    def _position_of(self, entity: Entity) -> int:
        if entity._scene != self._handle:
            raise Error("stale", "a prediction can edit only the entities of its own step")
        return entity._position


class Client(Owned):
    """Begins to connect. The options are those of the C API, and each that is None has its default."""

    def __init__(self, server: str | None = None, *, token: str | None = None, name: str | None = None,
                 room: str | None = None, spectate: bool = False, game: str | None = None,
                 game_version: str | None = None, predict: Callable[[Prediction], object] | None = None,
                 network_thread: bool = False, desync_folder: str | os.PathLike[str] | None = None,
                 **seconds: float) -> None:
        options = fetch(native.tactus_client_options, "client_default_options")
        options.server, options.token, options.name, options.room = map(c_text, (server, token, name, room))
        options.game, options.game_version, options.desync_folder = map(c_text, (game, game_version, desync_folder))
        options.spectate, options.network_thread = spectate, network_thread
        spans = [member for member, *_ in options._fields_ if member.endswith("_seconds")]
        for option, value in seconds.items():
            if option not in spans:
                raise TypeError(f"a client has no option {option!r}; its spans are {', '.join(spans)}")
            setattr(options, option, value)
        if predict is not None:
            self._callback = options.predict = native.tactus_predict(partial(self._run_prediction, predict))
        self._adopt(make("client_create", options))

    def _adopt(self, handle: ctypes.c_void_p, has_manual_clock: bool = False) -> None:
        super().__init__("client", handle)
        self._has_manual_clock = has_manual_clock
        self._match: Match | None = None
        self._raised: BaseException | None = None

    @property
    def state(self) -> str:
        """One of "connecting", "playing", "reconnecting" and "closed"."""
        return STATES[self._status().state]

    @property
    def match(self) -> Match | None:
        """None until the server has seated the player."""
        match = sized(native.tactus_match)
        if self._match is None and call("client_match", self._handle, match):
            self._match = Match(match)
        return self._match

    @property
    def ending(self) -> Ending | None:
        return Ending.of(self._status())

    @property
    def stats(self) -> dict[str, float]:
        """The members of the C API's tactus_stats."""
        stats = fetch(native.tactus_stats, "client_stats", self._handle)
        return {name: getattr(stats, name) for name, *_ in stats._fields_[1:]}

    def wait_until_playing(self) -> Match:
        """Raises an Error that says why, if the client closes first."""
        while self.state == "connecting":
            time.sleep(0.002)
            self.poll()
            if self._has_manual_clock and self.state == "connecting":
                raise Error("not_playing", "a player joins at the room's next tick; call set_time first")
        if (ending := self.ending) is not None:
            raise Error("not_playing", f"{ending.phrase} ({ending.reason}) {ending.text}".rstrip())
        return self._seated()

    def set_input(self, **controls: float) -> None:
        """Axes and buttons by name. Those that are left out are 0. It holds until the next call."""
        schema = self._seated().schema
        axes, buttons = (ctypes.c_double * len(schema.axes.children))(), 0
        for name, value in controls.items():
            if name in schema.buttons.names:
                buttons |= bool(value) << schema.buttons[name].position
            elif name in schema.axes.names:
                axes[schema.axes[name].position] = number_for(schema.axes[name], value)
            else:
                known = ", ".join([*schema.axes.names, *schema.buttons.names])
                raise Error("argument", f"the game has no axis or button {name!r}; it has {known}")
        call("client_set_input", self._handle, axes, len(axes), buttons)

    def send(self, command: str, /, **fields: Any) -> None:
        """A typed command."""
        kind = self._seated().schema.commands[command]
        writer = make("client_begin_command", self._handle, kind.position)
        write_fields(writer, kind, fields)
        call("client_send", self._handle, writer)

    def send_command(self, data: bytes | str) -> None:
        """For a game whose commands are bytes or text."""
        data = data.encode() if isinstance(data, str) else memoryview(data).tobytes()
        call("client_send_command", self._handle, data, len(data))

    def send_chat(self, text: str, recipient: int | None = None, channel: int = 0) -> None:
        call("client_send_chat", self._handle, c_text(text), -1 if recipient is None else recipient, channel)

    def frame(self, present_time: float | None = None) -> Frame:
        """Receives and sends, then interpolates for a time on `now`. It raises whatever the prediction has raised."""
        nanoseconds = round(1e9 * (now() if present_time is None else present_time))
        frame = fetch(native.tactus_frame, "client_frame", self._handle, nanoseconds)
        raised, self._raised = self._raised, None
        if raised is not None:
            raise raised
        return Frame(frame, self.match.schema if self.match else None)

    def poll(self) -> None:
        call("client_poll", self._handle)

    def _status(self) -> native.tactus_status:
        return fetch(native.tactus_status, "client_status", self._handle)

    def _seated(self) -> Match:
        if self.match is None:
            raise Error("not_playing", "the client has no seat yet; call wait_until_playing first")
        return self.match

    def _run_prediction(self, predict: Callable[[Prediction], object], _: int, step: Any, handle: int) -> None:
        try:
            if self._raised is None:
                predict(Prediction(handle, step[0], self._seated().schema))
        except BaseException as error:  # ctypes would print it and carry on, even for Ctrl-C
            self._raised = error
