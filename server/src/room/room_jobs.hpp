#pragma once

#include <memory>
#include <vector>

#include "input_frame.hpp"
#include "session/shard_context.hpp"
#include "step_output.hpp"

namespace tactus {

// The jobs of one room, from the step that starts each to the frame that has its result. Their memory is used again.
class RoomJobs {
 public:
  explicit RoomJobs(ShardContext& context) : context_{&context} {}
  RoomJobs(const RoomJobs&) = delete;
  RoomJobs& operator=(const RoomJobs&) = delete;
  ~RoomJobs() = default;

  void move_to(ShardContext& context) noexcept { context_ = &context; }

  // Before a step. The results borrow from here until `start`.
  void collect(InputFrame& frame);
  // After it.
  void start(const StepOutput& output);
  // As the room closes. They run to their end all the same.
  void leave_to(RoomReport& report);

  void write_to(RoomImage& image);
  // Starts the image's jobs again.
  void restore(const RoomImage& image);

 private:
  enum class Stage : std::uint8_t { free, waiting, handed_over };

  struct Slot {
    std::shared_ptr<Job> job = std::make_shared<Job>();
    Stage stage = Stage::free;
  };

  void add(std::uint32_t id, std::string_view request);

  ShardContext* context_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> refused_;
  std::vector<RoomImage::Job> spare_entries_;  // of images, for their memory
};

}  // namespace tactus
