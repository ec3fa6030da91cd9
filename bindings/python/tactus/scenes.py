"""What a frame shows."""
import ctypes
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import native
from .library import bytes_of, call, fetch, sized, text_of
from .records import EntityId, Record, c_id
from .schema import Schema


class Entity(Record):
    def __init__(self, scene: int, position: int, schema: Schema) -> None:
        entity = fetch(native.tactus_entity, "scene_entity", scene, position)
        super().__init__(entity.record, schema.kinds.children[entity.kind])
        self.id = EntityId(entity.index, entity.generation)
        self.kind = self._fields.name
        self.owner = entity.owner if entity.owner >= 0 else None
        self.teleports = entity.teleports
        self._scene, self._position = scene, position

    def world(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Its position and its rotation, through all its parents."""
        position, rotation = (ctypes.c_double * 3)(), (ctypes.c_double * 4)()
        call("scene_entity_world", self._scene, self._position, position, rotation)
        return tuple(position), tuple(rotation)


class Player(Record):
    def __init__(self, scene: int, position: int, schema: Schema) -> None:
        player = fetch(native.tactus_player, "scene_player", scene, position)
        super().__init__(player.record, schema.player)
        self.id, self.name, self.away = player.id, text_of(player.name), bool(player.away)


@dataclass(frozen=True)
class Event:
    tick: int
    data: bytes
    name: str | None  # if it is one of the schema's
    fields: dict[str, Any]


@dataclass(frozen=True)
class Effect:
    name: str
    number: int
    data: bytes


@dataclass(frozen=True)
class Chat:
    sender: int
    recipient: int | None
    channel: int
    text: str


class Scene:
    """It lasts until the next frame, or the end of a prediction's call. Before the join it is empty."""

    def __init__(self, handle: int, schema: Schema | None, own_position: int) -> None:
        self._handle, self._known_schema, self._own_position = handle, schema, own_position

    @property
    def own_entity(self) -> Entity | None:
        """The first entity that this client's player owns."""
        return self._entity_at(self._own_position) if self._own_position >= 0 else None

    @cached_property
    def entities(self) -> list[Entity]:
        return [self._entity_at(position) for position in range(self._contents().entity_count)]

    @cached_property
    def players(self) -> list[Player]:
        return [Player(self._handle, position, self._schema) for position in range(self._contents().player_count)]

    @property
    def room(self) -> Record | None:
        """None until the client has played, and in a game whose room has no fields."""
        room = self._contents().room
        return Record(room, self._schema.room) if self._known_schema and call("record_read", room, None, 0) else None

    def of_kind(self, kind: str) -> list[Entity]:
        if self._known_schema:
            kind = self._schema.kinds[kind].name
        return [entity for entity in self.entities if entity.kind == kind]

    def find(self, entity: EntityId | None) -> Entity | None:
        found = ctypes.c_uint32()
        if entity is None or not call("scene_find_entity", self._handle, c_id(entity), found):
            return None
        return self._entity_at(found.value)

    @property
    def _schema(self) -> Schema:
        assert self._known_schema, "a scene has nothing before the join"
        return self._known_schema

    def _contents(self) -> native.tactus_contents:
        return fetch(native.tactus_contents, "scene_contents", self._handle)

    def _entity_at(self, position: int) -> Entity:
        return Entity(self._handle, position, self._schema)


class Frame(Scene):
    def __init__(self, frame: native.tactus_frame, schema: Schema | None) -> None:
        super().__init__(frame.scene, schema, frame.own_entity)
        self._frame = frame
        self.render_tick = frame.render_tick
        self.newest_tick, self.verified_tick = frame.newest_tick, frame.verified_tick
        self.delay_seconds, self.speed = frame.delay_seconds, frame.speed
        self.starved, self.paused = bool(frame.starved), bool(frame.paused)

    # These three are since the last frame that was asked for any of them.

    @property
    def spawned(self) -> list[Entity]:
        changes = self._changes()
        return [self._entity_at(position) for position in changes.spawned[:changes.spawned_count]]

    @property
    def changed(self) -> list[Entity]:
        changes = self._changes()
        return [self._entity_at(position) for position in changes.changed[:changes.changed_count]]

    @property
    def despawned(self) -> list[EntityId]:
        changes = self._changes()
        return [EntityId(one.id.index, one.id.generation) for one in changes.despawned[:changes.despawned_count]]

    @property
    def events(self) -> list[Event]:
        return [self._event(native.TACTUS_SHOWN, at) for at in range(self._frame.event_count)]

    @property
    def confirmed_events(self) -> list[Event]:
        return [self._event(native.TACTUS_CONFIRMED, at) for at in range(self._frame.confirmed_event_count)]

    @property
    def cancelled_events(self) -> list[Event]:
        return [self._event(native.TACTUS_CANCELLED, at) for at in range(self._frame.cancelled_event_count)]

    @property
    def effects(self) -> list[Effect]:
        found = (fetch(native.tactus_effect, "frame_effect", self._frame, at) for at in range(self._frame.effect_count))
        return [Effect(text_of(one.name), one.number, bytes_of(one.data)) for one in found]

    @property
    def chat(self) -> list[Chat]:
        found = (fetch(native.tactus_chat, "frame_chat", self._frame, at) for at in range(self._frame.chat_count))
        return [Chat(one.sender, one.recipient if one.recipient >= 0 else None, one.channel, text_of(one.text))
                for one in found]

    def _changes(self) -> native.tactus_changes:
        return fetch(native.tactus_changes, "frame_changes", self._frame)

    def _event(self, which: int, position: int) -> Event:
        event = fetch(native.tactus_event, "frame_event", self._frame, which, position)
        data, message = bytes_of(event.data), sized(native.tactus_message)
        if not call("schema_read_message", self._schema.handle, data, len(data), message):
            return Event(event.tick, data, None, {})
        kind = (self._schema.events if message.list == native.TACTUS_EVENTS else self._schema.commands)
        fields = Record(message.record, kind.children[message.kind])
        return Event(event.tick, data, text_of(message.name), dict(fields))
