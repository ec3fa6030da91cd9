#include "runtime/slow_work.hpp"

#include "outbox/hook_runner.hpp"

namespace tactus {
namespace {

constexpr Duration poll_interval = std::chrono::milliseconds{50};
constexpr Duration packer_poll_interval = std::chrono::milliseconds{10};

}  // namespace

SlowWork::SlowWork(ServerRun& run) : run_{&run} {
  if (!run.settings->options.record.empty()) writer_.emplace(*run.settings, run.log);
}

void SlowWork::write_log() {
  const auto address_of = [this](const Route& route) { return run_->handshake_socket().text_of(route); };
  run_->repeat(poll_interval, [&] {
    run_->handshake_notes.write_to(run_->log, address_of, Clock::now());
    for (auto& ticks : run_->ticks) ticks.queues().notes().write_to(run_->log, address_of, Clock::now());
    run_->log.summarise(Clock::now());
  });
}

void SlowWork::call_hooks() {
  const HookRunner hooks{*run_->settings, run_->log};
  run_->repeat(poll_interval, [&] {
    for (auto& ticks : run_->ticks) {
      while (const auto desync = ticks.queues().next_desync()) hooks.announce(*desync, Clock::now());
      while (auto report = ticks.queues().next_closed_room()) {
        auto& [closed, recording] = *report;
        while (recording && !recording->finished && !writer_ended_) std::this_thread::sleep_for(poll_interval / 10);
        if (recording && recording->finished) closed.recording = recording->path;
        hooks.announce(closed, Clock::now());
      }
    }
  });
}

void SlowWork::write_recordings() {
  run_->repeat(poll_interval, [this] {
    for (auto& ticks : run_->ticks) {
      while (auto recording = ticks.queues().next_recording()) writer_->add(std::move(*recording));
    }
    writer_->pump();
  });
  writer_ended_ = true;
}

void SlowWork::pack_states() {
  run_->repeat(packer_poll_interval, [this] {
    for (auto& ticks : run_->ticks) {
      while (const auto capture = ticks.queues().next_capture()) (*capture)->pack();
    }
  });
}

}  // namespace tactus
