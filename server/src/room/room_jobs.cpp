#include "room/room_jobs.hpp"

#include <algorithm>

namespace tactus {

void RoomJobs::collect(InputFrame& frame) {
  for (auto& [job, stage] : slots_) {
    if (stage != Stage::handed_over || !job->done) continue;
    frame.job_results.push_back({job->id, job->failed, job->result});
    stage = Stage::free;
  }
  for (const auto id : refused_) frame.job_results.push_back({id, true, "a room runs at most 64 jobs at once"});
  refused_.clear();
  for (const auto& result : frame.job_results) ++context_->counters.jobs[result.failed ? 1 : 0];
}

void RoomJobs::add(std::uint32_t id, std::string_view request) {
  auto slot = std::ranges::find(slots_, Stage::free, &Slot::stage);
  if (slot == slots_.end() && slots_.size() == max_jobs) return refused_.push_back(id);
  if (slot == slots_.end()) slot = slots_.emplace(slot);
  auto& job = *slot->job;
  job.started_in = running_room;
  job.id = id;
  job.request = request;
  job.failed = false;
  job.done = false;
  slot->stage = Stage::waiting;
}

void RoomJobs::start(const StepOutput& output) {
  for (const auto& [id, request] : output.jobs) add(id, output.view(request));
  for (auto& [job, stage] : slots_) {
    if (stage == Stage::waiting && context_->outbox.submit(job)) stage = Stage::handed_over;
  }
}

// Those that were refused come last, when every slot is taken, so they are refused again.
void RoomJobs::write_to(RoomImage& image) {
  std::ranges::move(image.jobs, std::back_inserter(spare_entries_));
  image.jobs.clear();
  const auto add_entry = [&](std::uint32_t id, std::string_view request) {
    if (spare_entries_.empty()) spare_entries_.emplace_back();
    auto& entry = image.jobs.emplace_back(std::move(spare_entries_.back()));
    spare_entries_.pop_back();
    entry.id = id;
    entry.request = request;
  };
  for (const auto& [job, stage] : slots_) {
    if (stage != Stage::free) add_entry(job->id, job->request);
  }
  for (const auto id : refused_) add_entry(id, {});
}

void RoomJobs::restore(const RoomImage& image) {
  for (const auto& [id, request] : image.jobs) add(id, request);
}

void RoomJobs::leave_to(RoomReport& report) {
  for (auto& [job, stage] : std::exchange(slots_, {})) {
    if (stage == Stage::waiting) report.unsubmitted.push_back(job);
    if (stage != Stage::free) report.jobs.push_back(std::move(job));
  }
}

}  // namespace tactus
