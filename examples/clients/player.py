"""Plays swarm or arena through the C API and ctypes, walking to and fro, with its own moves predicted.

Usage: python3 player.py LIBRARY [HOST:PORT [SECONDS [TOKEN]]]
"""
import json
import sys
import time
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_double, c_int32, c_int64, c_size_t,
                    c_uint32, c_uint64, c_void_p, sizeof, string_at)
from typing import Any

CONNECTING, PLAYING, RECONNECTING, CLOSED = range(4)
X_FIELD = 0
METRES_PER_SECOND = 6


def members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Bytes(Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]


class Sized(Structure):
    def __init__(self) -> None:
        super().__init__(size=sizeof(self))


class Step(Sized):
    _fields_ = [("size", c_uint32), ("player", c_int32), ("tick", c_int64), ("seconds", c_double), ("scene", c_void_p),
                ("own_entity", c_int32), ("buttons", c_uint32), ("axes", POINTER(c_double)), ("presses", c_void_p)]


Predict = CFUNCTYPE(None, c_void_p, POINTER(Step), c_void_p)


class Options(Sized):
    _fields_ = [("size", c_uint32), *members(c_int32, "spectate network_thread"),
                *members(c_char_p, "server token name room game game_version"), ("predict", Predict),
                ("context", c_void_p),
                *members(c_double, "correction max_extrapolation connect_timeout timeout reconnect")]


class Frame(Sized):
    _fields_ = [("size", c_uint32), ("own_entity", c_int32), ("scene", c_void_p), ("render_tick", c_double),
                ("newest_tick", c_int64), *members(c_double, "delay speed"), *members(c_int32, "starved reserved")]


class Entity(Sized):
    _fields_ = [*members(c_uint32, "size index generation kind"), ("owner", c_int32), ("teleports", c_uint32),
                ("record", c_void_p)]


class Status(Sized):
    _fields_ = [("size", c_uint32), *members(c_int32, "state reason"),
                *members(Bytes, "reason_name reason_phrase reason_text"),
                ("player", c_int32), ("room", Bytes), *members(c_double, "tick_rate round_trip closing_in"),
                *members(c_uint64, "commands_sent commands_confirmed resumes")]


tactus = CDLL(sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__))
tactus.tactus_last_error.restype = c_char_p
tactus.tactus_now.restype = c_int64


def call(name: str, *arguments: Any) -> None:
    if getattr(tactus, "tactus_" + name)(*arguments) < 0:
        sys.exit(tactus.tactus_last_error().decode())


def x_of(scene: int, position: int) -> float:
    entity, x = Entity(), c_double()
    call("scene_entity", c_void_p(scene), position, byref(entity))
    call("record_number", c_void_p(entity.record), X_FIELD, byref(x))
    return x.value


@Predict
def predict(_context: int, steps: Any, prediction: int) -> None:
    step = steps[0]
    if step.own_entity >= 0:
        x = x_of(step.scene, step.own_entity) + METRES_PER_SECOND * step.axes[0] * step.seconds
        call("prediction_set_number", c_void_p(prediction), step.own_entity, X_FIELD, c_double(x))


def play(server: str = "127.0.0.1:7777", seconds: str = "10", token: str = "") -> int:
    options, client, frame, status = Options(), c_void_p(), Frame(), Status()
    call("client_default_options", byref(options))
    options.server, options.token, options.predict = server.encode(), token.encode(), predict
    call("client_create", byref(options), byref(client))

    places: list[float] = []
    end = time.monotonic() + float(seconds)
    while status.state != CLOSED and (time.monotonic() < end or status.state == CONNECTING):
        call("client_set_input", client, byref(c_double(1 if int(time.monotonic()) % 2 else -1)), 1, 0)
        call("client_frame", client, c_int64(tactus.tactus_now() + 16_000_000), byref(frame))
        if frame.own_entity >= 0:
            places.append(x_of(frame.scene, frame.own_entity))
        call("client_status", client, byref(status))
        time.sleep(0.016)

    print(json.dumps({"frames": len(places), "walked": round(sum(abs(a - b) for a, b in zip(places, places[1:])), 1),
                      "ending": string_at(status.reason_name.data, status.reason_name.size).decode()}))
    call("client_destroy", client)
    return 0 if status.state == PLAYING else 1


sys.exit(play(*sys.argv[2:5]))
