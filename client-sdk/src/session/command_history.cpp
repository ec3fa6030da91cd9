#include "session/command_history.hpp"

#include <utility>

#include "session/client_limits.hpp"

namespace tactus {

void CommandHistory::Commands::push_front(std::string data) { bytes += list.emplace_front(std::move(data)).size(); }
void CommandHistory::Commands::push_back(std::string data) { bytes += list.emplace_back(std::move(data)).size(); }

std::string CommandHistory::Commands::pop_front() {
  auto data = std::move(list.front());
  list.pop_front();
  bytes -= data.size();
  return data;
}

std::string CommandHistory::Commands::pop_back() {
  auto data = std::move(list.back());
  list.pop_back();
  bytes -= data.size();
  return data;
}

SendResult CommandHistory::add(std::string_view data) {
  if (!has_room_for_command(unconfirmed_.list.size(), unconfirmed_.bytes, data)) return SendResult::queue_full;
  unconfirmed_.push_back(std::string{data});
  ++added_;
  return SendResult::queued;
}

void CommandHistory::pass_on(const std::function<SendResult(std::string_view)>& send) {
  while (passed_on_ < unconfirmed_.list.size() && send(unconfirmed_.list[passed_on_]) == SendResult::queued)
    ++passed_on_;
}

void CommandHistory::confirm(std::uint64_t count) {
  for (; confirmed_in_session_ < count; ++confirmed_in_session_, --passed_on_) confirm_next();
}

void CommandHistory::confirm_next() {
  auto data = unconfirmed_.pop_front();
  while (!has_room_for_command(confirmed_.list.size(), confirmed_.bytes, data)) confirmed_.pop_front();
  confirmed_.push_back(std::move(data));
  ++had_;
  most_confirmed_ = std::max(most_confirmed_, added_ - unconfirmed_.list.size());
}

// If it no longer has some that the game has lost, it goes on from the oldest that it has.
void CommandHistory::begin_after(std::int64_t commands_had) {
  for (; had_ > commands_had && !confirmed_.list.empty(); --had_) unconfirmed_.push_front(confirmed_.pop_back());
  while (had_ < commands_had && !unconfirmed_.list.empty()) confirm_next();
  had_ = commands_had;
  passed_on_ = confirmed_in_session_ = 0;
}

void CommandHistory::fill(ClientStats& stats) const noexcept {
  stats.commands_sent = added_;
  stats.commands_confirmed = most_confirmed_;
}

}  // namespace tactus
