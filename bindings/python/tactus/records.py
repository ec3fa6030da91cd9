"""Fields, read and written by name.

A vector or a rotation is a tuple, an enumeration is its name, a reference is an EntityId or None, and a list is a list
of dicts.
"""
import ctypes
import sys
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import native
from .library import Error, bytes_of, call, library, text_of
from .schema import Entry

NO_INDEX = 0xFFFF_FFFF


class EntityId(NamedTuple):
    index: int  # type: ignore[assignment]
    generation: int = 0


class Record(Mapping[str, Any]):
    """The fields of an entity, a player or the room. It lasts until the next frame; `dict(record)` is a copy."""

    def __init__(self, handle: int, fields: Entry) -> None:
        self._handle = handle
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        field = self._fields[name]
        return self._read(field, field.position)

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields.names)

    def __len__(self) -> int:
        return len(self._fields.children)

    # Two entities are not the same for having equal fields.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._handle == other._handle

    def __hash__(self) -> int:
        return self._handle

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"{self._fields.name}{dict(self)}"

    def _read(self, field: Entry, at: int) -> Any:
        if field.type in ("vector", "rotation"):
            parts = (ctypes.c_double * 4)()
            call("record_" + field.type, self._handle, at, parts)
            return tuple(parts[:field.extent if field.type == "vector" else 4])
        if field.type in ("text", "bytes", "enumeration"):
            text = native.tactus_bytes()
            call("record_value_name" if field.type == "enumeration" else "record_text", self._handle, at, text)
            return bytes_of(text) if field.type == "bytes" else text_of(text)
        if field.type in ("reference", "parent"):
            found = native.tactus_id()
            is_there = call("record_reference", self._handle, at, found)
            return EntityId(found.index, found.generation) if is_there else None
        if field.type == "list":
            size = ctypes.c_uint32()
            call("record_list_size", self._handle, at, size)
            return [{member.name: self._read(member, library().tactus_element_field(at, index, member.position))
                     for member in field.children} for index in range(size.value)]
        number = ctypes.c_double()
        call("record_number", self._handle, at, number)
        return {"integer": round, "boolean": bool}.get(field.type, float)(number.value)  # type: ignore[operator]


def c_id(entity: EntityId | None) -> native.tactus_id:
    if entity is not None and not all(isinstance(part, int) and 0 <= part <= NO_INDEX for part in entity):
        raise Error("argument", f"{entity!r} is no entity's id")
    return native.tactus_id(*(entity or (NO_INDEX,)))


def write_fields(writer: ctypes.c_void_p, fields: Entry, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        write_field(writer, fields[name], fields[name].position, value)


def write_field(writer: ctypes.c_void_p, field: Entry, at: int, value: Any) -> None:
    try:
        if field.type in ("vector", "rotation"):
            if len(value) != (field.extent if field.type == "vector" else 4):
                raise ValueError
            call("writer_set_" + field.type, writer, at, (ctypes.c_double * 4)(*value))
        elif field.type in ("text", "bytes"):
            data = value.encode() if field.type == "text" else memoryview(value).tobytes()
            call("writer_set_text", writer, at, data, len(data))
        elif field.type in ("reference", "parent"):
            call("writer_set_reference", writer, at, c_id(value))
        elif field.type == "list":
            call("writer_resize", writer, at, len(value))
            for index, element in enumerate(value):
                for name, member in element.items():
                    position = library().tactus_element_field(at, index, field[name].position)
                    write_field(writer, field[name], position, member)
        else:
            call("writer_set_number", writer, at, number_for(field, value))
    except (AttributeError, TypeError, ValueError) as error:
        raise refusal(field, value) from error


def number_for(field: Entry, value: Any) -> float:
    if field.type == "enumeration":
        return field[value].position
    if (not isinstance(value, (int, float)) or abs(value) > sys.float_info.max
            or (field.type in ("integer", "boolean") and value % 1)):
        raise refusal(field, value)
    return value


def refusal(field: Entry, value: Any) -> Error:
    return Error("argument", f"the {field.type} {field.name!r} cannot be {value!r}")
