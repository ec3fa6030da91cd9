#pragma once

#include <optional>

#include <tactus/client.hpp>

#include "messages/confirmation.hpp"
#include "session/client_limits.hpp"
#include "util/ring.hpp"

namespace tactus {

// Counts a client's commands, from their sending until the server confirms that the game has had them.
class UnconfirmedCommands {
 public:
  [[nodiscard]] bool has_room_for(std::string_view data) const noexcept {
    return has_room_for_command(sizes_.size(), bytes_, data);
  }

  void add(std::string_view data) {
    sizes_.push_back(data.size());
    bytes_ += data.size();
  }

  // False if the message is malformed, or confirms what was never sent.
  [[nodiscard]] bool confirm(Bytes body) noexcept {
    const auto confirmed = read_confirmation(body, confirmed_);
    for (; confirmed_ < confirmed && !sizes_.empty(); ++confirmed_) {
      bytes_ -= sizes_.front();
      sizes_.pop_front();
    }
    return confirmed_ == confirmed;
  }

  [[nodiscard]] bool empty() const noexcept { return sizes_.empty(); }
  [[nodiscard]] std::uint64_t confirmed() const noexcept { return static_cast<std::uint64_t>(confirmed_); }
  [[nodiscard]] std::uint64_t sent() const noexcept { return confirmed() + sizes_.size(); }

 private:
  Ring<std::size_t> sizes_;
  std::size_t bytes_ = 0;
  std::int64_t confirmed_ = 0;
};

}  // namespace tactus
