#pragma once

#include <tactus/client.hpp>

#include "c/c_prediction.hpp"
#include "c/c_schema.hpp"
#include "message/message_table.hpp"

namespace tactus::c {

// A typed command while C sets its fields. It is stored as an entity is.
struct CommandDraft {
  explicit CommandDraft(const std::vector<Kind>& commands) : schema{.kinds = commands} {}

  Schema schema;
  MessageTable table{schema.kinds};
  Scene scene{schema};
  LentWriters writer;
};

// A Client, and all that C has borrowed of it.
struct OwnedClient {
  static constexpr HandleType handle_type{"client"};

  // For a call that changes it, which its own prediction may not make.
  [[nodiscard]] static OwnedClient& idle(const tactus_client* handle) {
    auto& owned = object_of<OwnedClient>(handle);
    if (owned.prediction.is_running()) throw Failure{TACTUS_ERROR_PREDICTING, "a prediction cannot call its client"};
    return owned;
  }

  // Null until it has a seat.
  [[nodiscard]] CommandDraft* draft() {
    if (const auto* match = client->match(); match != nullptr && !command) command.emplace(match->schema.commands);
    return command ? &*command : nullptr;
  }

  HandleSlot slot;
  std::optional<Client> client;  // which is always there, once it has a handle
  LentScene frame;
  LentScene replay_frame;
  LentPrediction prediction;
  std::span<const Event> events;  // of the latest frame, and not yet taken
  // Each is made when it is first wanted.
  std::optional<LentSchema> schema;
  std::optional<CommandDraft> command;
  // The texts of the latest diagnosis.
  std::string rollback_problem;
  std::optional<Divergence> divergence;
  std::string desync_file;
};

}  // namespace tactus::c
