"""What a server says of its match and its game."""
from dataclasses import dataclass

from . import native
from .library import Error, fetch, text_of

TYPES = {value: name.removeprefix("TACTUS_TYPE_").lower() for name, value in vars(native).items()
         if name.startswith("TACTUS_TYPE_")}


class Entry:
    """A list of a schema, a kind, a message, a field, a button, or a name of an enumeration.

    Its children are a kind's or a message's fields, a list field's members, or an enumeration's names.
    """

    def __init__(self, schema: int, number: int, position: int = 0) -> None:
        entry = fetch(native.tactus_entry, "schema_entry", schema, number)
        self.name = text_of(entry.name)
        self.position = position
        self.type = TYPES[entry.type]
        self.min, self.max, self.precision, self.extent = entry.min, entry.max, entry.precision, entry.extent
        self.owner_only = bool(entry.owner_only)
        self.children = [Entry(schema, entry.first_child + at, at) for at in range(entry.child_count)]
        self.names = {child.name: child for child in self.children}

    def __getitem__(self, name: str) -> "Entry":
        if name not in self.names:
            raise UnknownName("argument", f"{self.name!r} has no {name!r}; it has {', '.join(self.names) or 'nothing'}")
        return self.names[name]

    def __repr__(self) -> str:
        return f"Entry({self.name!r})"


class UnknownName(Error, KeyError):
    """It is both, so that a record behaves as any mapping does."""

    __str__ = Exception.__str__


class Schema:
    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.axes = Entry(handle, native.TACTUS_AXES)
        self.buttons = Entry(handle, native.TACTUS_BUTTONS)
        self.kinds = Entry(handle, native.TACTUS_KINDS)
        self.room = Entry(handle, native.TACTUS_ROOM_FIELDS)
        self.player = Entry(handle, native.TACTUS_PLAYER_FIELDS)
        self.commands = Entry(handle, native.TACTUS_COMMANDS)
        self.events = Entry(handle, native.TACTUS_EVENTS)


class Match:
    def __init__(self, match: native.tactus_match) -> None:
        self.room, self.game, self.game_version = map(text_of, (match.room, match.game, match.game_version))
        self.player = match.player if match.player >= 0 else None
        self.mode = "lockstep" if match.mode == native.TACTUS_LOCKSTEP else "snapshot"
        self.tick_rate = match.tick_rate
        self.schema = Schema(match.schema)


@dataclass(frozen=True)
class Ending:
    reason: str  # such as "match_over"
    phrase: str  # for a player
    text: str  # the match's result, the game's own text, or detail

    @staticmethod
    def of(given: native.tactus_status | native.tactus_recording) -> "Ending | None":
        texts = given.reason_name, given.reason_phrase, given.reason_text
        return Ending(*map(text_of, texts)) if given.reason else None
