#pragma once

#include <deque>
#include <functional>
#include <string>

#include <tactus/client.hpp>

namespace tactus {

// A client's latest commands, kept for a server that may recover from a crash without them. It outlasts sessions, and
// gives each the commands that the game has not had.
class CommandHistory {
 public:
  // The session has had this many already, which cannot be given again.
  explicit CommandHistory(std::uint64_t sent) noexcept
      : had_{static_cast<std::int64_t>(sent)}, confirmed_in_session_{sent}, added_{sent}, most_confirmed_{sent} {}

  [[nodiscard]] SendResult add(std::string_view data);
  // Offers those that the session has not yet taken, in order, until it takes no more.
  void pass_on(const std::function<SendResult(std::string_view)>& send);
  // With how many of those the session has had confirmed.
  void confirm(std::uint64_t count);
  // For a new session, with how many the game has had since the join.
  void begin_after(std::int64_t commands_had);

  void fill(ClientStats& stats) const noexcept;

 private:
  struct Commands {
    void push_front(std::string data);
    void push_back(std::string data);
    std::string pop_front();
    std::string pop_back();

    std::deque<std::string> list;
    std::size_t bytes = 0;
  };

  void confirm_next();

  Commands confirmed_;  // the latest, as many as could be waiting
  Commands unconfirmed_;
  std::int64_t had_;           // as the server counts, before the unconfirmed
  std::size_t passed_on_ = 0;  // of the unconfirmed
  std::uint64_t confirmed_in_session_;
  std::uint64_t added_;
  std::uint64_t most_confirmed_;
};

}  // namespace tactus
