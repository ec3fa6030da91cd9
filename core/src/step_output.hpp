#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/message.hpp>

namespace tactus {

// Everything that one step asked for.
struct StepOutput {
  struct Text {
    std::size_t offset = 0;
    std::size_t size = 0;
  };
  struct Message {
    std::optional<PlayerId> player;  // none means everybody
    Text text;
    Delivery delivery = Delivery::reliable;
  };

  struct JobRequest {
    std::uint32_t id = 0;
    Text request;
  };

  std::vector<Message> events;
  std::vector<Message> kicks;
  std::vector<JobRequest> jobs;
  std::vector<Text> posts;
  std::vector<Text> saves;  // their names
  std::optional<Text> result;
  std::optional<Text> private_result;
  bool forgive_backlog = false;
  bool force_snapshot = false;
  std::string characters;

  [[nodiscard]] std::string_view view(Text text) const {
    return std::string_view{characters}.substr(text.offset, text.size);
  }

  // Keeps the lists' memory.
  void clear() noexcept {
    events.clear();
    kicks.clear();
    jobs.clear();
    posts.clear();
    saves.clear();
    result.reset();
    private_result.reset();
    forgive_backlog = false;
    force_snapshot = false;
    characters.clear();
  }
};

}  // namespace tactus
