"""scripts/bindings writes this from tactus.h. Do not edit it."""
import ctypes
from typing import Any

TACTUS_OK = 0
TACTUS_NONE = 1
TACTUS_ERROR_NULL = -1
TACTUS_ERROR_SIZE = -2
TACTUS_ERROR_ARGUMENT = -3
TACTUS_ERROR_NOT_PLAYING = -4
TACTUS_ERROR_TOO_LARGE = -5
TACTUS_ERROR_QUEUE_FULL = -6
TACTUS_ERROR_PREDICTING = -7
TACTUS_ERROR_INTERNAL = -8
TACTUS_ERROR_STALE = -9
TACTUS_ERROR_TOO_SHORT = -10
TACTUS_ERROR_NOT_OFFERED = -11
TACTUS_ERROR_RECORDING = -12
TACTUS_API_LEVEL = 2
TACTUS_AXES = 0
TACTUS_BUTTONS = 1
TACTUS_KINDS = 2
TACTUS_ROOM_FIELDS = 3
TACTUS_PLAYER_FIELDS = 4
TACTUS_COMMANDS = 5
TACTUS_EVENTS = 6
TACTUS_TYPE_SCALAR = 0
TACTUS_TYPE_ANGLE = 1
TACTUS_TYPE_ROTATION = 2
TACTUS_TYPE_INTEGER = 3
TACTUS_TYPE_TEXT = 4
TACTUS_TYPE_REAL = 5
TACTUS_TYPE_VECTOR = 6
TACTUS_TYPE_BOOLEAN = 7
TACTUS_TYPE_ENUMERATION = 8
TACTUS_TYPE_REFERENCE = 9
TACTUS_TYPE_PARENT = 10
TACTUS_TYPE_BYTES = 11
TACTUS_TYPE_LIST = 12
TACTUS_TYPE_NONE = -1
TACTUS_AS_FLOAT = 0
TACTUS_AS_DOUBLE = 1
TACTUS_AS_INT32 = 2
TACTUS_AS_INT64 = 3
TACTUS_AS_BOOL = 4
TACTUS_AS_ID = 5
TACTUS_AS_RECORD = 6
TACTUS_ENTITY_ID = 65536
TACTUS_ENTITY_POSITION = 65537
TACTUS_ENTITY_OWNER = 65538
TACTUS_ENTITY_TELEPORTS = 65539
TACTUS_ENTITY_WORLD_POSITION = 65540
TACTUS_ENTITY_WORLD_ROTATION = 65541
TACTUS_STAMPS_VSYNC = 0
TACTUS_STAMPS_NOISY = 1
TACTUS_STAMPS_VARIABLE = 2
TACTUS_DRAW = 0
TACTUS_UPDATE = 1
TACTUS_SKIP = 2
TACTUS_SHOWN = 0
TACTUS_CONFIRMED = 1
TACTUS_CANCELLED = 2
TACTUS_CONNECTING = 0
TACTUS_PLAYING = 1
TACTUS_RECONNECTING = 2
TACTUS_CLOSED = 3
TACTUS_SNAPSHOT = 0
TACTUS_LOCKSTEP = 1


class tactus_bytes(ctypes.Structure):
    data: Any
    size: int
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("size", ctypes.c_size_t),
    ]


class tactus_id(ctypes.Structure):
    index: int
    generation: int
    _fields_ = [
        ("index", ctypes.c_uint32),
        ("generation", ctypes.c_uint32),
    ]


class tactus_game(ctypes.Structure):
    size: int
    name: tactus_bytes
    version: tactus_bytes
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("name", tactus_bytes),
        ("version", tactus_bytes),
    ]


class tactus_entry(ctypes.Structure):
    size: int
    type: int
    name: tactus_bytes
    first_child: int
    child_count: int
    min: float
    max: float
    precision: float
    extent: int
    owner_only: int
    stepped: int
    peak: int
    curved_by: tactus_bytes
    seconds: float
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("type", ctypes.c_int32),
        ("name", tactus_bytes),
        ("first_child", ctypes.c_uint32),
        ("child_count", ctypes.c_uint32),
        ("min", ctypes.c_double),
        ("max", ctypes.c_double),
        ("precision", ctypes.c_double),
        ("extent", ctypes.c_uint32),
        ("owner_only", ctypes.c_int32),
        ("stepped", ctypes.c_int32),
        ("peak", ctypes.c_int32),
        ("curved_by", tactus_bytes),
        ("seconds", ctypes.c_double),
    ]


class tactus_contents(ctypes.Structure):
    size: int
    entity_count: int
    player_count: int
    room: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("entity_count", ctypes.c_uint32),
        ("player_count", ctypes.c_uint32),
        ("room", ctypes.c_void_p),
    ]


class tactus_entity(ctypes.Structure):
    size: int
    index: int
    generation: int
    kind: int
    owner: int
    teleports: int
    record: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("index", ctypes.c_uint32),
        ("generation", ctypes.c_uint32),
        ("kind", ctypes.c_uint32),
        ("owner", ctypes.c_int32),
        ("teleports", ctypes.c_uint32),
        ("record", ctypes.c_void_p),
    ]


class tactus_player(ctypes.Structure):
    size: int
    id: int
    away: int
    name: tactus_bytes
    record: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("id", ctypes.c_int32),
        ("away", ctypes.c_int32),
        ("name", tactus_bytes),
        ("record", ctypes.c_void_p),
    ]


class tactus_column(ctypes.Structure):
    field: int
    format: int
    data: Any
    capacity_bytes: int
    stride_bytes: int
    _fields_ = [
        ("field", ctypes.c_uint32),
        ("format", ctypes.c_int32),
        ("data", ctypes.c_void_p),
        ("capacity_bytes", ctypes.c_size_t),
        ("stride_bytes", ctypes.c_size_t),
    ]


class tactus_message(ctypes.Structure):
    size: int
    list: int
    kind: int
    name: tactus_bytes
    record: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("list", ctypes.c_int32),
        ("kind", ctypes.c_uint32),
        ("name", tactus_bytes),
        ("record", ctypes.c_void_p),
    ]


class tactus_step(ctypes.Structure):
    size: int
    player: int
    tick: int
    seconds: float
    scene: Any
    own_entity: int
    buttons: int
    axes: Any
    presses: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("player", ctypes.c_int32),
        ("tick", ctypes.c_int64),
        ("seconds", ctypes.c_double),
        ("scene", ctypes.c_void_p),
        ("own_entity", ctypes.c_int32),
        ("buttons", ctypes.c_uint32),
        ("axes", ctypes.POINTER(ctypes.c_double)),
        ("presses", ctypes.POINTER(ctypes.c_uint8)),
    ]


class tactus_pacer_options(ctypes.Structure):
    size: int
    stamps: int
    late_limit_seconds: float
    max_fps: float
    half_rate: int
    reserved: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("stamps", ctypes.c_int32),
        ("late_limit_seconds", ctypes.c_double),
        ("max_fps", ctypes.c_double),
        ("half_rate", ctypes.c_int32),
        ("reserved", ctypes.c_int32),
    ]


class tactus_pace(ctypes.Structure):
    size: int
    action: int
    present: int
    swap_after: int
    next_call: int
    interval: int
    dropped: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("action", ctypes.c_int32),
        ("present", ctypes.c_int64),
        ("swap_after", ctypes.c_int64),
        ("next_call", ctypes.c_int64),
        ("interval", ctypes.c_int32),
        ("dropped", ctypes.c_uint32),
    ]


class tactus_pacing(ctypes.Structure):
    size: int
    at_half_rate: int
    refresh_period_seconds: float
    dropped_frames: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("at_half_rate", ctypes.c_int32),
        ("refresh_period_seconds", ctypes.c_double),
        ("dropped_frames", ctypes.c_uint64),
    ]


class tactus_frame(ctypes.Structure):
    size: int
    own_entity: int
    scene: Any
    render_tick: float
    newest_tick: int
    delay_seconds: float
    speed: float
    starved: int
    reserved: int
    verified_tick: int
    paused: int
    event_count: int
    confirmed_event_count: int
    cancelled_event_count: int
    effect_count: int
    chat_count: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("own_entity", ctypes.c_int32),
        ("scene", ctypes.c_void_p),
        ("render_tick", ctypes.c_double),
        ("newest_tick", ctypes.c_int64),
        ("delay_seconds", ctypes.c_double),
        ("speed", ctypes.c_double),
        ("starved", ctypes.c_int32),
        ("reserved", ctypes.c_int32),
        ("verified_tick", ctypes.c_int64),
        ("paused", ctypes.c_int32),
        ("event_count", ctypes.c_uint32),
        ("confirmed_event_count", ctypes.c_uint32),
        ("cancelled_event_count", ctypes.c_uint32),
        ("effect_count", ctypes.c_uint32),
        ("chat_count", ctypes.c_uint32),
    ]


class tactus_despawned(ctypes.Structure):
    id: tactus_id
    kind: int
    _fields_ = [
        ("id", tactus_id),
        ("kind", ctypes.c_uint32),
    ]


class tactus_changes(ctypes.Structure):
    size: int
    spawned_count: int
    changed_count: int
    despawned_count: int
    spawned: Any
    changed: Any
    despawned: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("spawned_count", ctypes.c_uint32),
        ("changed_count", ctypes.c_uint32),
        ("despawned_count", ctypes.c_uint32),
        ("spawned", ctypes.POINTER(ctypes.c_uint32)),
        ("changed", ctypes.POINTER(ctypes.c_uint32)),
        ("despawned", ctypes.POINTER(tactus_despawned)),
    ]


class tactus_event(ctypes.Structure):
    size: int
    tick: int
    data: tactus_bytes
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("tick", ctypes.c_int64),
        ("data", tactus_bytes),
    ]


class tactus_effect(ctypes.Structure):
    size: int
    number: int
    name: tactus_bytes
    data: tactus_bytes
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("number", ctypes.c_int64),
        ("name", tactus_bytes),
        ("data", tactus_bytes),
    ]


class tactus_chat(ctypes.Structure):
    size: int
    sender: int
    recipient: int
    channel: int
    text: tactus_bytes
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("sender", ctypes.c_int32),
        ("recipient", ctypes.c_int32),
        ("channel", ctypes.c_uint32),
        ("text", tactus_bytes),
    ]


tactus_predict = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.POINTER(tactus_step), ctypes.c_void_p)


class tactus_client_options(ctypes.Structure):
    size: int
    spectate: int
    network_thread: int
    server: Any
    token: Any
    name: Any
    room: Any
    game: Any
    game_version: Any
    predict: Any
    predict_context: Any
    correction_seconds: float
    max_extrapolation_seconds: float
    connect_timeout_seconds: float
    timeout_seconds: float
    reconnect_seconds: float
    max_rollback_seconds: float
    input_delay_seconds: float
    starvation_cost_seconds: float
    replay_seconds: float
    desync_folder: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("spectate", ctypes.c_int32),
        ("network_thread", ctypes.c_int32),
        ("server", ctypes.c_char_p),
        ("token", ctypes.c_char_p),
        ("name", ctypes.c_char_p),
        ("room", ctypes.c_char_p),
        ("game", ctypes.c_char_p),
        ("game_version", ctypes.c_char_p),
        ("predict", tactus_predict),
        ("predict_context", ctypes.c_void_p),
        ("correction_seconds", ctypes.c_double),
        ("max_extrapolation_seconds", ctypes.c_double),
        ("connect_timeout_seconds", ctypes.c_double),
        ("timeout_seconds", ctypes.c_double),
        ("reconnect_seconds", ctypes.c_double),
        ("max_rollback_seconds", ctypes.c_double),
        ("input_delay_seconds", ctypes.c_double),
        ("starvation_cost_seconds", ctypes.c_double),
        ("replay_seconds", ctypes.c_double),
        ("desync_folder", ctypes.c_char_p),
    ]


class tactus_status(ctypes.Structure):
    size: int
    state: int
    reason: int
    reason_name: tactus_bytes
    reason_phrase: tactus_bytes
    reason_text: tactus_bytes
    player: int
    room: tactus_bytes
    tick_rate: float
    round_trip_seconds: float
    closing_in_seconds: float
    commands_sent: int
    commands_confirmed: int
    resumes: int
    join_progress: float
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("state", ctypes.c_int32),
        ("reason", ctypes.c_int32),
        ("reason_name", tactus_bytes),
        ("reason_phrase", tactus_bytes),
        ("reason_text", tactus_bytes),
        ("player", ctypes.c_int32),
        ("room", tactus_bytes),
        ("tick_rate", ctypes.c_double),
        ("round_trip_seconds", ctypes.c_double),
        ("closing_in_seconds", ctypes.c_double),
        ("commands_sent", ctypes.c_uint64),
        ("commands_confirmed", ctypes.c_uint64),
        ("resumes", ctypes.c_uint64),
        ("join_progress", ctypes.c_double),
    ]


class tactus_match(ctypes.Structure):
    size: int
    player: int
    mode: int
    room: tactus_bytes
    game: tactus_bytes
    game_version: tactus_bytes
    tick_rate: float
    max_rewind_seconds: float
    schema: Any
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("player", ctypes.c_int32),
        ("mode", ctypes.c_int32),
        ("room", tactus_bytes),
        ("game", tactus_bytes),
        ("game_version", tactus_bytes),
        ("tick_rate", ctypes.c_double),
        ("max_rewind_seconds", ctypes.c_double),
        ("schema", ctypes.c_void_p),
    ]


class tactus_stats(ctypes.Structure):
    size: int
    congested: int
    round_trip_seconds: float
    jitter_seconds: float
    loss_up: float
    loss_down: float
    server_lost_seconds: float
    server_paused_seconds: float
    rollback_depth_seconds: float
    misprediction_size: float
    max_misprediction_size: float
    bytes_sent: int
    bytes_received: int
    datagrams_dropped: int
    commands_sent: int
    commands_confirmed: int
    stale_presses: int
    resumes: int
    recoveries: int
    hand_overs: int
    desyncs: int
    repairs: int
    mispredictions: int
    resimulated_steps: int
    prediction_errors: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("congested", ctypes.c_int32),
        ("round_trip_seconds", ctypes.c_double),
        ("jitter_seconds", ctypes.c_double),
        ("loss_up", ctypes.c_double),
        ("loss_down", ctypes.c_double),
        ("server_lost_seconds", ctypes.c_double),
        ("server_paused_seconds", ctypes.c_double),
        ("rollback_depth_seconds", ctypes.c_double),
        ("misprediction_size", ctypes.c_double),
        ("max_misprediction_size", ctypes.c_double),
        ("bytes_sent", ctypes.c_uint64),
        ("bytes_received", ctypes.c_uint64),
        ("datagrams_dropped", ctypes.c_uint64),
        ("commands_sent", ctypes.c_uint64),
        ("commands_confirmed", ctypes.c_uint64),
        ("stale_presses", ctypes.c_uint64),
        ("resumes", ctypes.c_uint64),
        ("recoveries", ctypes.c_uint64),
        ("hand_overs", ctypes.c_uint64),
        ("desyncs", ctypes.c_uint64),
        ("repairs", ctypes.c_uint64),
        ("mispredictions", ctypes.c_uint64),
        ("resimulated_steps", ctypes.c_uint64),
        ("prediction_errors", ctypes.c_uint64),
    ]


class tactus_diagnosis(ctypes.Structure):
    size: int
    rollback_problem: tactus_bytes
    divergence_tick: int
    divergence_part: tactus_bytes
    desync_file: tactus_bytes
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("rollback_problem", tactus_bytes),
        ("divergence_tick", ctypes.c_int64),
        ("divergence_part", tactus_bytes),
        ("desync_file", tactus_bytes),
    ]


class tactus_offline_options(ctypes.Structure):
    size: int
    room_size: int
    game: Any
    room: Any
    match: Any
    game_options: Any
    game_option_count: int
    has_seed: int
    seed: int
    tick_rate: float
    manual_clock: int
    reserved: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("room_size", ctypes.c_uint32),
        ("game", ctypes.c_char_p),
        ("room", ctypes.c_char_p),
        ("match", ctypes.c_char_p),
        ("game_options", ctypes.POINTER(ctypes.c_char_p)),
        ("game_option_count", ctypes.c_uint32),
        ("has_seed", ctypes.c_int32),
        ("seed", ctypes.c_uint64),
        ("tick_rate", ctypes.c_double),
        ("manual_clock", ctypes.c_int32),
        ("reserved", ctypes.c_int32),
    ]


class tactus_offline_player(ctypes.Structure):
    size: int
    spectate: int
    name: Any
    claims: Any
    replay_seconds: float
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("spectate", ctypes.c_int32),
        ("name", ctypes.c_char_p),
        ("claims", ctypes.c_char_p),
        ("replay_seconds", ctypes.c_double),
    ]


class tactus_recording(ctypes.Structure):
    size: int
    reason: int
    reason_name: tactus_bytes
    reason_phrase: tactus_bytes
    reason_text: tactus_bytes
    first_tick: int
    last_tick: int
    _fields_ = [
        ("size", ctypes.c_uint32),
        ("reason", ctypes.c_int32),
        ("reason_name", tactus_bytes),
        ("reason_phrase", tactus_bytes),
        ("reason_text", tactus_bytes),
        ("first_tick", ctypes.c_int64),
        ("last_tick", ctypes.c_int64),
    ]


# The result of each function, and then its parameters.
FUNCTIONS: dict[str, list[Any]] = {
    "tactus_api_level": [ctypes.c_int32],
    "tactus_last_error": [ctypes.c_char_p],
    "tactus_version": [ctypes.c_char_p],
    "tactus_now": [ctypes.c_int64],
    "tactus_library_game": [ctypes.c_int32, ctypes.c_uint32, ctypes.POINTER(tactus_game)],
    "tactus_schema_entry": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_entry)],
    "tactus_scene_contents": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_contents)],
    "tactus_scene_entity": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_entity)],
    "tactus_scene_player": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_player)],
    "tactus_scene_entity_world": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_double),
                                  ctypes.POINTER(ctypes.c_double)],
    "tactus_scene_find_entity": [ctypes.c_int32, ctypes.c_void_p, tactus_id, ctypes.POINTER(ctypes.c_uint32)],
    "tactus_scene_find_owned": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int32, ctypes.c_int32,
                                ctypes.POINTER(ctypes.c_uint32)],
    "tactus_scene_find_parent": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_uint32)],
    "tactus_scene_find_player": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int32, ctypes.POINTER(ctypes.c_uint32)],
    "tactus_scene_find": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int32, ctypes.c_char_p,
                          ctypes.POINTER(ctypes.c_uint32)],
    "tactus_scene_find_field": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_char_p,
                                ctypes.POINTER(ctypes.c_uint32)],
    "tactus_record_find_field": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(ctypes.c_uint32)],
    "tactus_record_find_member": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_char_p,
                                  ctypes.POINTER(ctypes.c_uint32)],
    "tactus_element_field": [ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32],
    "tactus_record_number": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_double)],
    "tactus_record_rotation": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_double)],
    "tactus_record_text": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_bytes)],
    "tactus_record_value_name": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_bytes)],
    "tactus_record_vector": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_double)],
    "tactus_record_reference": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_id)],
    "tactus_record_list_size": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_uint32)],
    "tactus_scene_read": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(tactus_column),
                          ctypes.c_uint32, ctypes.POINTER(ctypes.c_uint32)],
    "tactus_record_read": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_column), ctypes.c_uint32],
    "tactus_writer_set_number": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_double],
    "tactus_writer_set_vector": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_double)],
    "tactus_writer_set_rotation": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_double)],
    "tactus_writer_set_text": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_size_t],
    "tactus_writer_set_reference": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, tactus_id],
    "tactus_writer_resize": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32],
    "tactus_schema_read_message": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t,
                                   ctypes.POINTER(tactus_message)],
    "tactus_prediction_set_number": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32,
                                     ctypes.c_double],
    "tactus_prediction_set_rotation": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32,
                                       ctypes.POINTER(ctypes.c_double)],
    "tactus_prediction_set_text": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_char_p],
    "tactus_prediction_teleport": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32],
    "tactus_prediction_edit": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_void_p)],
    "tactus_prediction_spawn": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, tactus_id, ctypes.c_int32,
                                ctypes.POINTER(ctypes.c_void_p)],
    "tactus_prediction_despawn": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32],
    "tactus_prediction_play": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int64, ctypes.c_void_p,
                               ctypes.c_size_t],
    "tactus_pacer_default_options": [ctypes.c_int32, ctypes.POINTER(tactus_pacer_options)],
    "tactus_pacer_create": [ctypes.c_int32, ctypes.POINTER(tactus_pacer_options), ctypes.POINTER(ctypes.c_void_p)],
    "tactus_pacer_destroy": [ctypes.c_int32, ctypes.c_void_p],
    "tactus_pacer_begin": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64,
                           ctypes.POINTER(tactus_pace)],
    "tactus_pacer_end": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64],
    "tactus_pacer_status": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_pacing)],
    "tactus_frame_changes": [ctypes.c_int32, ctypes.POINTER(tactus_frame), ctypes.POINTER(tactus_changes)],
    "tactus_frame_event": [ctypes.c_int32, ctypes.POINTER(tactus_frame), ctypes.c_int32, ctypes.c_uint32,
                           ctypes.POINTER(tactus_event)],
    "tactus_frame_effect": [ctypes.c_int32, ctypes.POINTER(tactus_frame), ctypes.c_uint32,
                            ctypes.POINTER(tactus_effect)],
    "tactus_frame_chat": [ctypes.c_int32, ctypes.POINTER(tactus_frame), ctypes.c_uint32, ctypes.POINTER(tactus_chat)],
    "tactus_client_default_options": [ctypes.c_int32, ctypes.POINTER(tactus_client_options)],
    "tactus_client_create": [ctypes.c_int32, ctypes.POINTER(tactus_client_options), ctypes.POINTER(ctypes.c_void_p)],
    "tactus_client_leave": [ctypes.c_int32, ctypes.c_void_p],
    "tactus_client_destroy": [ctypes.c_int32, ctypes.c_void_p],
    "tactus_client_set_input": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(ctypes.c_double), ctypes.c_uint32,
                                ctypes.c_uint32],
    "tactus_client_send_command": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t],
    "tactus_client_begin_command": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.POINTER(ctypes.c_void_p)],
    "tactus_client_send": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p],
    "tactus_client_send_chat": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int32, ctypes.c_uint32],
    "tactus_client_frame": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64, ctypes.POINTER(tactus_frame)],
    "tactus_client_paced_frame": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_pace),
                                  ctypes.POINTER(tactus_frame)],
    "tactus_client_replay_frame": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_double, ctypes.POINTER(tactus_frame)],
    "tactus_client_poll": [ctypes.c_int32, ctypes.c_void_p],
    "tactus_client_next_event": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_event)],
    "tactus_client_status": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_status)],
    "tactus_client_match": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_match)],
    "tactus_client_stats": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_stats)],
    "tactus_client_diagnosis": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_diagnosis)],
    "tactus_offline_default_options": [ctypes.c_int32, ctypes.POINTER(tactus_offline_options)],
    "tactus_offline_create": [ctypes.c_int32, ctypes.POINTER(tactus_offline_options), ctypes.POINTER(ctypes.c_void_p)],
    "tactus_offline_destroy": [ctypes.c_int32, ctypes.c_void_p],
    "tactus_offline_join": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_offline_player),
                            ctypes.POINTER(ctypes.c_void_p)],
    "tactus_offline_set_time": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64],
    "tactus_playback_create": [ctypes.c_int32, ctypes.c_char_p, ctypes.POINTER(ctypes.c_void_p)],
    "tactus_playback_destroy": [ctypes.c_int32, ctypes.c_void_p],
    "tactus_playback_frame": [ctypes.c_int32, ctypes.c_void_p, ctypes.c_double, ctypes.POINTER(tactus_frame)],
    "tactus_playback_match": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_match)],
    "tactus_playback_recording": [ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(tactus_recording)],
}
