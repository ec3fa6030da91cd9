// The snapshot-mode client for C, and for any engine or language that can call it. Link tactus::c.
//
// - Every function that can fail returns a tactus_result, and no exception leaves one.
// - Each struct begins with its `size`. Set that to its sizeof, for one that is filled in too: later releases add
//   members at the end, and go on taking the sizes of earlier ones.
// - Use a client, and all that comes from it, from one thread at a time.
#ifndef TACTUS_TACTUS_H
#define TACTUS_TACTUS_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TACTUS_BUILDING_C)
#define TACTUS_API __declspec(dllexport)
#else
#define TACTUS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t tactus_result;
enum {
  TACTUS_OK = 0,
  TACTUS_NONE = 1,                // no further event, or nothing of that name; not an error
  TACTUS_ERROR_NULL = -1,         // a pointer is null
  TACTUS_ERROR_SIZE = -2,         // a struct's size is not one that this library knows
  TACTUS_ERROR_ARGUMENT = -3,     // malformed, out of range, or of the wrong type
  TACTUS_ERROR_NOT_PLAYING = -4,  // or only watching
  TACTUS_ERROR_TOO_LARGE = -5,    // a command of over 16,384 bytes
  TACTUS_ERROR_QUEUE_FULL = -6,   // too many commands are not yet confirmed
  TACTUS_ERROR_PREDICTING = -7,   // a client was called from its own prediction
  TACTUS_ERROR_INTERNAL = -8      // such as having no memory
};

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

// The lists of the schema.
enum { TACTUS_AXES, TACTUS_BUTTONS, TACTUS_KINDS, TACTUS_ROOM_FIELDS, TACTUS_PLAYER_FIELDS };
// Each gives the position of a name, or TACTUS_NONE. Positions hold for the whole session.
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
TACTUS_API tactus_result tactus_record_reference(const tactus_record* record, uint32_t field, uint32_t* out_index,
                                                 uint32_t* out_generation);
TACTUS_API tactus_result tactus_record_list_size(const tactus_record* record, uint32_t field, uint32_t* out);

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
TACTUS_API tactus_result tactus_prediction_set_vector(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                                      const double xyz[3]);
// This tick's move is a jump.
TACTUS_API tactus_result tactus_prediction_teleport(tactus_prediction* prediction, uint32_t entity);

// ---- Clients

typedef struct tactus_client tactus_client;

// As tactus::ClientOptions. Begin with tactus_client_default_options. The texts end in a zero and are copied; null
// stands for the default.
typedef struct tactus_client_options {
  uint32_t size;
  int32_t spectate;
  int32_t network_thread;
  const char* server;  // HOST:PORT
  const char* token;   // or for an open server, a name and a room
  const char* name;
  const char* room;
  const char* game;
  const char* game_version;
  tactus_predict predict;
  void* predict_context;
  double correction_seconds;
  double max_extrapolation_seconds;
  double connect_timeout_seconds;
  double timeout_seconds;
  double reconnect_seconds;
} tactus_client_options;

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
} tactus_frame;

typedef struct tactus_event {
  uint32_t size;
  int64_t tick;
  tactus_bytes data;
} tactus_event;

// A typed command or event.
typedef struct tactus_message {
  uint32_t size;
  tactus_bytes name;
  const tactus_record* record;
} tactus_message;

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
} tactus_status;

// Fills in the defaults.
TACTUS_API tactus_result tactus_client_default_options(tactus_client_options* out);
// Begins to connect. It blocks only to resolve a name.
TACTUS_API tactus_result tactus_client_create(const tactus_client_options* options, tactus_client** out);
// Leaves, and frees the client.
TACTUS_API tactus_result tactus_client_destroy(tactus_client* client);

// Holds until the next call. There are at most 16 axes, and a bit for each button.
TACTUS_API tactus_result tactus_client_set_input(tactus_client* client, const double* axes, uint32_t axis_count,
                                                 uint32_t buttons);
TACTUS_API tactus_result tactus_client_send_command(tactus_client* client, const void* data, size_t size);

// Receives and sends, then interpolates for the time at which the picture will be on the screen. Until the client is
// playing, the scene is empty.
TACTUS_API tactus_result tactus_client_frame(tactus_client* client, int64_t present_time, tactus_frame* out);
// The same without drawing. Events wait for the next frame.
TACTUS_API tactus_result tactus_client_poll(tactus_client* client);
// Gives the latest frame's events in order, and then TACTUS_NONE. Take them all before the next frame.
TACTUS_API tactus_result tactus_client_next_event(tactus_client* client, tactus_event* out);
// Reads the data of an event, or of a command, by the names in the schema. TACTUS_NONE if it is none of the schema's.
// The message lasts until the next such call.
TACTUS_API tactus_result tactus_client_read_message(tactus_client* client, const void* data, size_t size,
                                                    tactus_message* out);
TACTUS_API tactus_result tactus_client_status(const tactus_client* client, tactus_status* out);

#ifdef __cplusplus
}
#endif

#endif
