// The client for C, and for any engine or language that can call it. Link tactus::c, or for lockstep, playback and
// offline play a library that tactus_add_c_library has built with your game. docs/c-api.md is the manual.
//
// - Every function that can fail returns a tactus_result, and no exception leaves one.
// - Each struct begins with its `size`. Set that to its sizeof, for one that is filled in too: later releases add
//   members at the end, and go on taking the sizes of earlier ones.
// - A handle is no address. One that has outlived its object is TACTUS_ERROR_STALE.
// - Use a client, and all that comes from it, from one thread at a time.
//
// scripts/bindings reads this file, and writes the declarations for C# and Python.
#ifndef TACTUS_TACTUS_H
#define TACTUS_TACTUS_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TACTUS_BUILDING_C)
#define TACTUS_API __declspec(dllexport)
#elif defined(TACTUS_BUILDING_C)
#define TACTUS_API __attribute__((visibility("default")))
#else
#define TACTUS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t tactus_result;
enum {
  TACTUS_OK = 0,
  TACTUS_NONE = 1,                 // no further event, or nothing of that name; not an error
  TACTUS_ERROR_NULL = -1,          // a pointer is null
  TACTUS_ERROR_SIZE = -2,          // a struct's size is not one that this library knows
  TACTUS_ERROR_ARGUMENT = -3,      // malformed, out of range, or of the wrong type
  TACTUS_ERROR_NOT_PLAYING = -4,   // or only watching
  TACTUS_ERROR_TOO_LARGE = -5,     // a command of over 16,384 bytes, or chat of over 512
  TACTUS_ERROR_QUEUE_FULL = -6,    // too many commands are not yet confirmed
  TACTUS_ERROR_PREDICTING = -7,    // a client was called from its own prediction
  TACTUS_ERROR_INTERNAL = -8,      // such as having no memory
  TACTUS_ERROR_STALE = -9,         // a handle has outlived its object
  TACTUS_ERROR_TOO_SHORT = -10,    // an array cannot hold the result
  TACTUS_ERROR_NOT_OFFERED = -11,  // the game has no chat, or takes only typed commands
  TACTUS_ERROR_RECORDING = -12     // a recording cannot be read, or its game no longer does what was recorded
};

// It rises with each release that adds to this header.
enum { TACTUS_API_LEVEL = 2 };
// The library's. A program needs at least that of its header. Release 0.1 is level 1, and lacks this function.
TACTUS_API int32_t tactus_api_level(void);

// Why this thread's latest error came about. It lasts until the next one.
TACTUS_API const char* tactus_last_error(void);
TACTUS_API const char* tactus_version(void);
// The monotonic clock that present times are on, in nanoseconds.
TACTUS_API int64_t tactus_now(void);

// Bytes that do not end in a zero. Those of a name or a text are meant as UTF-8, but come from the network.
typedef struct tactus_bytes {
  const char* data;
  size_t size;
} tactus_bytes;

// Of an entity. In a reference to none, the index is UINT32_MAX.
typedef struct tactus_id {
  uint32_t index;
  uint32_t generation;
} tactus_id;

typedef struct tactus_game {
  uint32_t size;
  tactus_bytes name;
  tactus_bytes version;
} tactus_game;

// The games that were built into this library, and after the last TACTUS_NONE. The texts last for good.
TACTUS_API tactus_result tactus_library_game(uint32_t position, tactus_game* out);

// ---- Schemas. Each, and the texts of its entries, lasts as long as its client or playback.

typedef struct tactus_schema tactus_schema;

// The lists of a schema.
enum {
  TACTUS_AXES,
  TACTUS_BUTTONS,
  TACTUS_KINDS,
  TACTUS_ROOM_FIELDS,
  TACTUS_PLAYER_FIELDS,
  TACTUS_COMMANDS,
  TACTUS_EVENTS
};

// The types of field, and then that of every other entry.
enum {
  TACTUS_TYPE_SCALAR,
  TACTUS_TYPE_ANGLE,
  TACTUS_TYPE_ROTATION,
  TACTUS_TYPE_INTEGER,
  TACTUS_TYPE_TEXT,
  TACTUS_TYPE_REAL,
  TACTUS_TYPE_VECTOR,
  TACTUS_TYPE_BOOLEAN,
  TACTUS_TYPE_ENUMERATION,
  TACTUS_TYPE_REFERENCE,
  TACTUS_TYPE_PARENT,
  TACTUS_TYPE_BYTES,
  TACTUS_TYPE_LIST,
  TACTUS_TYPE_NONE = -1
};

// A schema is a tree. Its first entries are its lists, by the numbers above. The children of a kind or a message are
// its fields, those of a list field are its members, and those of an enumeration are its names.
typedef struct tactus_entry {
  uint32_t size;
  int32_t type;
  tactus_bytes name;
  uint32_t first_child;  // the others follow it, in order of position
  uint32_t child_count;
  double min;
  double max;
  double precision;
  uint32_t extent;  // an angle's steps, a rotation's bits, a vector's components, or the most bytes or elements
  int32_t owner_only;
  int32_t stepped;
  int32_t peak;  // of an axis
  tactus_bytes curved_by;
  double seconds;  // a button's max_press_age or a kind's min_lifetime, or -1
} tactus_entry;

TACTUS_API tactus_result tactus_schema_entry(const tactus_schema* schema, uint32_t number, tactus_entry* out);

// ---- Scenes. Each, and all that comes from it, lasts until the next frame or the end of a prediction's call.

typedef struct tactus_scene tactus_scene;
// The fields of an entity, a player or the room, by position in the schema.
typedef struct tactus_record tactus_record;

typedef struct tactus_contents {
  uint32_t size;
  uint32_t entity_count;
  uint32_t player_count;
  const tactus_record* room;
} tactus_contents;

typedef struct tactus_entity {
  uint32_t size;
  uint32_t index;  // with the generation, its identity
  uint32_t generation;
  uint32_t kind;
  int32_t owner;       // a player's id, or -1
  uint32_t teleports;  // changes when it jumps
  const tactus_record* record;
} tactus_entity;

typedef struct tactus_player {
  uint32_t size;
  int32_t id;
  int32_t away;
  tactus_bytes name;
  const tactus_record* record;
} tactus_player;

TACTUS_API tactus_result tactus_scene_contents(const tactus_scene* scene, tactus_contents* out);
TACTUS_API tactus_result tactus_scene_entity(const tactus_scene* scene, uint32_t position, tactus_entity* out);
TACTUS_API tactus_result tactus_scene_player(const tactus_scene* scene, uint32_t position, tactus_player* out);
// As tactus::Entity::world: where the entity is, through all its parents.
TACTUS_API tactus_result tactus_scene_entity_world(const tactus_scene* scene, uint32_t position, double out_xyz[3],
                                                   double out_xyzw[4]);

// Each gives a position in the scene, or TACTUS_NONE. A kind of -1 stands for any.
TACTUS_API tactus_result tactus_scene_find_entity(const tactus_scene* scene, tactus_id id, uint32_t* out);
TACTUS_API tactus_result tactus_scene_find_owned(const tactus_scene* scene, int32_t player, int32_t kind,
                                                 uint32_t* out);
TACTUS_API tactus_result tactus_scene_find_parent(const tactus_scene* scene, uint32_t position, uint32_t* out);
TACTUS_API tactus_result tactus_scene_find_player(const tactus_scene* scene, int32_t player, uint32_t* out);

// Each gives the position of a name in the schema, or TACTUS_NONE. Positions hold for the whole session.
TACTUS_API tactus_result tactus_scene_find(const tactus_scene* scene, int32_t list, const char* name, uint32_t* out);
TACTUS_API tactus_result tactus_scene_find_field(const tactus_scene* scene, uint32_t kind, const char* name,
                                                 uint32_t* out);
// The same in any record, and among the fields of an element of one of its lists.
TACTUS_API tactus_result tactus_record_find_field(const tactus_record* record, const char* name, uint32_t* out);
TACTUS_API tactus_result tactus_record_find_member(const tactus_record* record, uint32_t list, const char* name,
                                                   uint32_t* out);
// Stands for one member of one element of a list, in any call that reads or sets a field.
TACTUS_API uint32_t tactus_element_field(uint32_t list, uint32_t index, uint32_t member);

// A scalar, a real, an angle, an integer, a boolean or an enumeration.
TACTUS_API tactus_result tactus_record_number(const tactus_record* record, uint32_t field, double* out);
TACTUS_API tactus_result tactus_record_rotation(const tactus_record* record, uint32_t field, double out_xyzw[4]);
// A text or bytes.
TACTUS_API tactus_result tactus_record_text(const tactus_record* record, uint32_t field, tactus_bytes* out);
// The name of an enumeration's value.
TACTUS_API tactus_result tactus_record_value_name(const tactus_record* record, uint32_t field, tactus_bytes* out);
// With two components, z is 0.
TACTUS_API tactus_result tactus_record_vector(const tactus_record* record, uint32_t field, double out_xyz[3]);
// A reference or a parent. TACTUS_NONE if it refers to nothing, or to an entity that its scene lacks.
TACTUS_API tactus_result tactus_record_reference(const tactus_record* record, uint32_t field, tactus_id* out);
TACTUS_API tactus_result tactus_record_list_size(const tactus_record* record, uint32_t field, uint32_t* out);

// ---- Reading many values in one call

// What a column's array holds for each row.
enum {
  TACTUS_AS_FLOAT,   // a number, the 2 or 3 of a vector, or the 4 of a rotation
  TACTUS_AS_DOUBLE,  // the same
  TACTUS_AS_INT32,   // an integer whose range fits, a boolean, an enumeration, or the size of a list
  TACTUS_AS_INT64,   // the same
  TACTUS_AS_BOOL,    // a boolean, in one byte
  TACTUS_AS_ID,      // a reference or a parent, as a tactus_id
  TACTUS_AS_RECORD   // the handle of the record that has the field, through which a text or a list is read
};

// These stand for a field in a column of entities.
enum {
  TACTUS_ENTITY_ID = 0x10000,    // as an id
  TACTUS_ENTITY_POSITION,        // in the scene, as an integer
  TACTUS_ENTITY_OWNER,           // as an integer, or -1
  TACTUS_ENTITY_TELEPORTS,       // as an integer
  TACTUS_ENTITY_WORLD_POSITION,  // as 3 numbers, through all its parents
  TACTUS_ENTITY_WORLD_ROTATION   // as 4
};

// Where the values of one field go. It lies in arrays, so it has no size and will never grow.
typedef struct tactus_column {
  uint32_t field;
  int32_t format;  // TACTUS_AS_...
  void* data;
  size_t capacity_bytes;  // from `data` on
  size_t stride_bytes;    // from one row to the next, as in an array of structs; or 0 if there are no gaps
} tactus_column;

// Writes a row for each entity of the kind, in order of index, and gives their count. After an error no row has been
// written, but TACTUS_ERROR_TOO_SHORT gives the count too. There are at most 256 columns.
TACTUS_API tactus_result tactus_scene_read(const tactus_scene* scene, uint32_t kind, const tactus_column* columns,
                                           uint32_t column_count, uint32_t* out_count);
// Writes one row. TACTUS_NONE for a room without fields, as every frame's is until the client has played.
TACTUS_API tactus_result tactus_record_read(const tactus_record* record, const tactus_column* columns,
                                            uint32_t column_count);

// ---- Writers, which set the fields of a predicted entity or of a typed command

typedef struct tactus_writer tactus_writer;

TACTUS_API tactus_result tactus_writer_set_number(tactus_writer* writer, uint32_t field, double value);
TACTUS_API tactus_result tactus_writer_set_vector(tactus_writer* writer, uint32_t field, const double xyz[3]);
TACTUS_API tactus_result tactus_writer_set_rotation(tactus_writer* writer, uint32_t field, const double xyzw[4]);
// A text or bytes.
TACTUS_API tactus_result tactus_writer_set_text(tactus_writer* writer, uint32_t field, const void* data, size_t size);
TACTUS_API tactus_result tactus_writer_set_reference(tactus_writer* writer, uint32_t field, tactus_id id);
// Of a list. New elements are blank.
TACTUS_API tactus_result tactus_writer_resize(tactus_writer* writer, uint32_t field, uint32_t size);

// ---- Typed commands and events

typedef struct tactus_message {
  uint32_t size;
  int32_t list;   // TACTUS_EVENTS or TACTUS_COMMANDS
  uint32_t kind;  // its position there
  tactus_bytes name;
  const tactus_record* record;
} tactus_message;

// Reads the data of an event, or of a command. TACTUS_NONE if it is none of the schema's. The message lasts until the
// next such call.
TACTUS_API tactus_result tactus_schema_read_message(const tactus_schema* schema, const void* data, size_t size,
                                                    tactus_message* out);

// ---- Prediction

typedef struct tactus_prediction tactus_prediction;

// One tick of the guess at what the server will make of the player's input.
typedef struct tactus_step {
  uint32_t size;
  int32_t player;
  int64_t tick;
  double seconds;
  const tactus_scene* scene;  // the server's newest, with the edits of the ticks since
  int32_t own_entity;         // its position there, or -1
  uint32_t buttons;           // a bit for each that is held
  const double* axes;         // 16
  const uint8_t* presses;     // 32: how often each button went down in this tick
} tactus_step;

// Is called inside tactus_client_frame, many times for each tick, so it keeps no state. It must return normally.
typedef void (*tactus_predict)(void* context, const tactus_step* step, tactus_prediction* prediction);

// Each takes the position of an entity in the step's scene. Those that are edited are shown ahead of the rest.
TACTUS_API tactus_result tactus_prediction_set_number(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                                      double value);
TACTUS_API tactus_result tactus_prediction_set_rotation(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                                        const double xyzw[4]);
TACTUS_API tactus_result tactus_prediction_set_text(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                                    const char* text);
// This tick's move is a jump.
TACTUS_API tactus_result tactus_prediction_teleport(tactus_prediction* prediction, uint32_t entity);
// For fields of every type. The writer lasts until the end of the prediction's call.
TACTUS_API tactus_result tactus_prediction_edit(tactus_prediction* prediction, uint32_t entity, tactus_writer** out);
// Both take effect at the end of the prediction's call. Give a spawn the id that the server will, and an owner or -1.
TACTUS_API tactus_result tactus_prediction_spawn(tactus_prediction* prediction, uint32_t kind, tactus_id id,
                                                 int32_t owner, tactus_writer** out);
TACTUS_API tactus_result tactus_prediction_despawn(tactus_prediction* prediction, uint32_t entity);
// Puts an effect in one frame, however often its tick is guessed. Its name and number make it the same effect.
TACTUS_API tactus_result tactus_prediction_play(tactus_prediction* prediction, const char* name, int64_t number,
                                                const void* data, size_t size);

// ---- The frame pacer, which decides which vsyncs get a frame, and for what time. Times are in nanoseconds.

typedef struct tactus_pacer tactus_pacer;

enum { TACTUS_STAMPS_VSYNC, TACTUS_STAMPS_NOISY, TACTUS_STAMPS_VARIABLE };

// As tactus::PacerOptions. Begin with tactus_pacer_default_options.
typedef struct tactus_pacer_options {
  uint32_t size;
  int32_t stamps;
  double late_limit_seconds;
  double max_fps;
  int32_t half_rate;
  int32_t reserved;
} tactus_pacer_options;

enum { TACTUS_DRAW, TACTUS_UPDATE, TACTUS_SKIP };

// As tactus::Pace.
typedef struct tactus_pace {
  uint32_t size;
  int32_t action;
  int64_t present;
  int64_t swap_after;
  int64_t next_call;
  int32_t interval;
  uint32_t dropped;
} tactus_pace;

typedef struct tactus_pacing {
  uint32_t size;
  int32_t at_half_rate;
  double refresh_period_seconds;  // 0 until there have been two stamps
  uint64_t dropped_frames;
} tactus_pacing;

TACTUS_API tactus_result tactus_pacer_default_options(tactus_pacer_options* out);
TACTUS_API tactus_result tactus_pacer_create(const tactus_pacer_options* options, tactus_pacer** out);
TACTUS_API tactus_result tactus_pacer_destroy(tactus_pacer* pacer);
// Call it at every vsync that the game hears of, with that vsync's stamp.
TACTUS_API tactus_result tactus_pacer_begin(tactus_pacer* pacer, int64_t stamp, int64_t now, tactus_pace* out);
// Call it when a frame has been drawn, before the swap that waits.
TACTUS_API tactus_result tactus_pacer_end(tactus_pacer* pacer, int64_t now);
TACTUS_API tactus_result tactus_pacer_status(const tactus_pacer* pacer, tactus_pacing* out);

// ---- Frames. All that comes from one lasts as long as its scene.

typedef struct tactus_frame {
  uint32_t size;
  int32_t own_entity;  // its position in the scene, or -1
  const tactus_scene* scene;
  double render_tick;
  int64_t newest_tick;
  double delay_seconds;
  double speed;
  int32_t starved;
  int32_t reserved;  // no struct ends in padding, or a new member might not change its size
  // Since level 2.
  int64_t verified_tick;
  int32_t paused;
  uint32_t event_count;
  uint32_t confirmed_event_count;
  uint32_t cancelled_event_count;
  uint32_t effect_count;
  uint32_t chat_count;
} tactus_frame;

typedef struct tactus_despawned {
  tactus_id id;
  uint32_t kind;
} tactus_despawned;

// What differs from the last frame that was asked, in order of index. In the first, every entity has spawned.
typedef struct tactus_changes {
  uint32_t size;
  uint32_t spawned_count;
  uint32_t changed_count;
  uint32_t despawned_count;
  const uint32_t* spawned;  // positions in the scene
  const uint32_t* changed;
  const tactus_despawned* despawned;
} tactus_changes;

// With rollback, an event is shown as soon as it is predicted, and a later frame confirms or cancels it.
enum { TACTUS_SHOWN, TACTUS_CONFIRMED, TACTUS_CANCELLED };

typedef struct tactus_event {
  uint32_t size;
  int64_t tick;
  tactus_bytes data;
} tactus_event;

// What a prediction has played for the first time.
typedef struct tactus_effect {
  uint32_t size;
  int64_t number;
  tactus_bytes name;
  tactus_bytes data;
} tactus_effect;

typedef struct tactus_chat {
  uint32_t size;
  int32_t sender;
  int32_t recipient;  // or -1 for everybody
  uint32_t channel;
  tactus_bytes text;
} tactus_chat;

TACTUS_API tactus_result tactus_frame_changes(const tactus_frame* frame, tactus_changes* out);
TACTUS_API tactus_result tactus_frame_event(const tactus_frame* frame, int32_t list, uint32_t position,
                                            tactus_event* out);
TACTUS_API tactus_result tactus_frame_effect(const tactus_frame* frame, uint32_t position, tactus_effect* out);
TACTUS_API tactus_result tactus_frame_chat(const tactus_frame* frame, uint32_t position, tactus_chat* out);

// ---- Clients

typedef struct tactus_client tactus_client;

// As tactus::ClientOptions, whose games are those of the library. Begin with tactus_client_default_options. The texts
// end in a zero and are copied; null stands for the default.
typedef struct tactus_client_options {
  uint32_t size;
  int32_t spectate;
  int32_t network_thread;
  const char* server;  // HOST:PORT, by default 127.0.0.1:7777
  const char* token;   // or for an open server, a name and a room
  const char* name;
  const char* room;
  const char* game;
  const char* game_version;
  tactus_predict predict;  // it takes the place of the game's own
  void* predict_context;
  double correction_seconds;
  double max_extrapolation_seconds;
  double connect_timeout_seconds;
  double timeout_seconds;
  double reconnect_seconds;
  // Since level 2.
  double max_rollback_seconds;
  double input_delay_seconds;
  double starvation_cost_seconds;
  double replay_seconds;
  const char* desync_folder;
} tactus_client_options;

enum { TACTUS_CONNECTING, TACTUS_PLAYING, TACTUS_RECONNECTING, TACTUS_CLOSED };

// Its texts last as long as the client.
typedef struct tactus_status {
  uint32_t size;
  int32_t state;
  // Once it is closed: the code of tactus/reason.hpp and its name, a phrase for the player, and the result or the
  // game's own text.
  int32_t reason;
  tactus_bytes reason_name;
  tactus_bytes reason_phrase;
  tactus_bytes reason_text;
  // Once it is seated. The player is -1 until then, and for a spectator.
  int32_t player;
  tactus_bytes room;
  double tick_rate;
  double round_trip_seconds;
  double closing_in_seconds;  // -1 unless the server is draining
  uint64_t commands_sent;
  uint64_t commands_confirmed;
  uint64_t resumes;
  // Since level 2.
  double join_progress;  // from 0 to 1
} tactus_status;

enum { TACTUS_SNAPSHOT, TACTUS_LOCKSTEP };

// What the server said at the join. It all lasts as long as the client.
typedef struct tactus_match {
  uint32_t size;
  int32_t player;  // -1 for a spectator
  int32_t mode;
  tactus_bytes room;
  tactus_bytes game;
  tactus_bytes game_version;
  double tick_rate;
  double max_rewind_seconds;
  const tactus_schema* schema;
} tactus_match;

// As tactus::ClientStats.
typedef struct tactus_stats {
  uint32_t size;
  int32_t congested;
  double round_trip_seconds;
  double jitter_seconds;
  double loss_up;
  double loss_down;
  double server_lost_seconds;
  double server_paused_seconds;
  double rollback_depth_seconds;
  double misprediction_size;
  double max_misprediction_size;
  uint64_t bytes_sent;
  uint64_t bytes_received;
  uint64_t datagrams_dropped;
  uint64_t commands_sent;
  uint64_t commands_confirmed;
  uint64_t stale_presses;
  uint64_t resumes;
  uint64_t recoveries;
  uint64_t hand_overs;
  uint64_t desyncs;
  uint64_t repairs;
  uint64_t mispredictions;
  uint64_t resimulated_steps;
  uint64_t prediction_errors;
} tactus_stats;

// What has gone wrong in lockstep. Its texts last until the next such call, and are empty if nothing has.
typedef struct tactus_diagnosis {
  uint32_t size;
  tactus_bytes rollback_problem;  // why the game is not being predicted just now
  int64_t divergence_tick;        // of the latest desync, or -1
  tactus_bytes divergence_part;
  tactus_bytes desync_file;
} tactus_diagnosis;

// Fills in the defaults.
TACTUS_API tactus_result tactus_client_default_options(tactus_client_options* out);
// Begins to connect. It blocks only to resolve a name.
TACTUS_API tactus_result tactus_client_create(const tactus_client_options* options, tactus_client** out);
// Tells the server, and closes. The client can still be read.
TACTUS_API tactus_result tactus_client_leave(tactus_client* client);
// Leaves, and frees the client.
TACTUS_API tactus_result tactus_client_destroy(tactus_client* client);

// Holds until the next call. There are at most 16 axes, and a bit for each button.
TACTUS_API tactus_result tactus_client_set_input(tactus_client* client, const double* axes, uint32_t axis_count,
                                                 uint32_t buttons);
TACTUS_API tactus_result tactus_client_send_command(tactus_client* client, const void* data, size_t size);
// Begins a typed command, by its position among the schema's. The writer lasts until it is sent, or another is begun.
TACTUS_API tactus_result tactus_client_begin_command(tactus_client* client, uint32_t kind, tactus_writer** out);
TACTUS_API tactus_result tactus_client_send(tactus_client* client, tactus_writer* command);
// To one player, or with -1 to everybody. The channel is the game's own, from 0 to 255.
TACTUS_API tactus_result tactus_client_send_chat(tactus_client* client, const char* text, int32_t recipient,
                                                 uint32_t channel);

// Receives and sends, then interpolates for the time at which the picture will be on the screen. Until the client is
// playing, the scene is empty.
TACTUS_API tactus_result tactus_client_frame(tactus_client* client, int64_t present_time, tactus_frame* out);
// The same for a pacer's present time. The frames that it dropped are reported to the server.
TACTUS_API tactus_result tactus_client_paced_frame(tactus_client* client, const tactus_pace* pace, tactus_frame* out);
// What the frames showed at an earlier render tick, for a kill-cam. It needs replay_seconds. It lasts until the next
// frame of either sort, and the latest ordinary frame stays as it is.
TACTUS_API tactus_result tactus_client_replay_frame(tactus_client* client, double tick, tactus_frame* out);
// The same as a frame, without drawing. Events wait for the next frame.
TACTUS_API tactus_result tactus_client_poll(tactus_client* client);
// Gives the latest frame's events in order, and then TACTUS_NONE. Take them all before the next frame.
TACTUS_API tactus_result tactus_client_next_event(tactus_client* client, tactus_event* out);

// A prediction may call these four.
TACTUS_API tactus_result tactus_client_status(const tactus_client* client, tactus_status* out);
// TACTUS_NONE until the server has seated the player.
TACTUS_API tactus_result tactus_client_match(const tactus_client* client, tactus_match* out);
TACTUS_API tactus_result tactus_client_stats(const tactus_client* client, tactus_stats* out);
TACTUS_API tactus_result tactus_client_diagnosis(const tactus_client* client, tactus_diagnosis* out);

// ---- Offline play of one of the library's games. Use a room and all its clients from one thread at a time.

typedef struct tactus_offline tactus_offline;

// As tactus::OfflineOptions. Begin with tactus_offline_default_options. Null stands for the default.
typedef struct tactus_offline_options {
  uint32_t size;
  uint32_t room_size;
  const char* game;  // by default the library's first
  const char* room;
  const char* match;                // as JSON
  const char* const* game_options;  // each is NAME=VALUE
  uint32_t game_option_count;
  int32_t has_seed;
  uint64_t seed;
  double tick_rate;
  int32_t manual_clock;  // for tests: its time begins at 0, and moves only by tactus_offline_set_time
  int32_t reserved;
} tactus_offline_options;

// As tactus::OfflinePlayer. Zeros are the defaults.
typedef struct tactus_offline_player {
  uint32_t size;
  int32_t spectate;
  const char* name;
  const char* claims;  // as JSON
  double replay_seconds;
} tactus_offline_player;

TACTUS_API tactus_result tactus_offline_default_options(tactus_offline_options* out);
TACTUS_API tactus_result tactus_offline_create(const tactus_offline_options* options, tactus_offline** out);
// Its clients play on.
TACTUS_API tactus_result tactus_offline_destroy(tactus_offline* room);
// If the room is full or its match has ended, the client is closed at once.
TACTUS_API tactus_result tactus_offline_join(tactus_offline* room, const tactus_offline_player* player,
                                             tactus_client** out);
TACTUS_API tactus_result tactus_offline_set_time(tactus_offline* room, int64_t now);

// ---- Playback of a recording of one of the library's games

typedef struct tactus_playback tactus_playback;

// Its texts last as long as the playback. The reason is as a client's, and 0 if the recording stops short of the end.
typedef struct tactus_recording {
  uint32_t size;
  int32_t reason;
  tactus_bytes reason_name;
  tactus_bytes reason_phrase;
  tactus_bytes reason_text;
  int64_t first_tick;
  int64_t last_tick;
} tactus_recording;

// The path is in UTF-8.
TACTUS_API tactus_result tactus_playback_create(const char* path, tactus_playback** out);
TACTUS_API tactus_result tactus_playback_destroy(tactus_playback* playback);
// The match at this tick, or at the nearest that was recorded. Going back, or over a second forward, has no events.
TACTUS_API tactus_result tactus_playback_frame(tactus_playback* playback, double tick, tactus_frame* out);
TACTUS_API tactus_result tactus_playback_match(const tactus_playback* playback, tactus_match* out);
TACTUS_API tactus_result tactus_playback_recording(const tactus_playback* playback, tactus_recording* out);

#ifdef __cplusplus
}
#endif

#endif
