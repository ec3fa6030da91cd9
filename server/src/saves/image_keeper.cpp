#include "saves/image_keeper.hpp"

#include "util/text.hpp"

namespace tactus {
namespace {

constexpr Duration image_retry_interval = std::chrono::seconds{2};

ImageNews unpack_image(const ImageTask& task) try {
  return {ImageNews::Kind::unpacked, task.serial, {}, std::make_shared<const RoomImage>(decode_room_image(task.file))};
} catch (const std::runtime_error& error) {
  return {ImageNews::Kind::unpacked, task.serial, {BackendStatus::unusable_save, error.what()}};
}

}  // namespace

void check_fit(const RoomImage& image, const Settings& settings) {
  const auto rate = setup_for_image(image, settings.game).rate;
  if (rate != settings.options.tick_rate) {
    throw std::runtime_error{"it ran at " + number_text(rate.hertz()) + " ticks a second, and this server runs at " +
                             number_text(settings.options.tick_rate.hertz())};
  }
  if (!image.jobs.empty() && !settings.game.work)
    throw std::runtime_error{"it waits for jobs, and the game no longer has `work`"};
}

void ImageKeeper::set_aside_ended(const std::vector<EndedSleeper>& ended, TimePoint now) {
  for (const auto& [room, match_id, tick] : ended)
    end_sleep({.kind = ImageTask::Kind::set_sleeping_aside, .name = room, .match_id = match_id, .before_tick = tick},
              now);
}

void ImageKeeper::store(RoomCapture& capture, TimePoint now) {
  const auto& image = capture.image;
  auto file = encode(image);
  for (const auto& save : capture.saves) store_save(image, save, file, now);
  if (capture.falls_asleep) {
    store_sleeping(image.setup.room, std::move(file), now);
    capture.is_asleep_on_disk = !unwritten_.contains(image.setup.room);
    ++status_.sleeps;
    log_->write({.message = "room fell asleep",
                 .fields = {{"room", image.setup.room}, {"tick", static_cast<double>(image.setup.tick)}}},
                now);
  }
  capture.is_being_written.store(false, std::memory_order_release);
}

void ImageKeeper::store_save(const RoomImage& image, const RoomCapture::Save& save, Bytes file, TimePoint now) {
  const std::string name{save.name.view()};
  LogEntry entry{
      .message = "room saved",
      .fields = {{"room", image.setup.room}, {"save", name}, {"tick", static_cast<double>(image.setup.tick)}}};
  BackendReply reply;
  try {
    shelf_->write(ImageKind::save, name, file);
    ++status_.saves;
  } catch (const std::runtime_error& error) {
    ++status_.failed_writes;
    reply = {BackendStatus::store_failed, error.what()};
    entry.fields.push_back({"error", reply.error});
    entry = {LogLevel::error, "room not saved", entry.fields};
  }
  log_->write(entry, now);
  if (save.serial != 0) tell_({ImageNews::Kind::stored, save.serial, std::move(reply)});
}

void ImageKeeper::store_sleeping(const std::string& room, Buffer file, TimePoint now) {
  try {
    shelf_->write(ImageKind::sleeping, room, file);
    unwritten_.erase(room);
  } catch (const std::runtime_error& error) {
    ++status_.failed_writes;
    unwritten_[room] = std::move(file);
    log_->write({LogLevel::error, "sleeping room held in memory", {{"room", room}, {"error", error.what()}}}, now);
  }
  status_.unwritten = unwritten_.size();
}

void ImageKeeper::retry(TimePoint now) {
  if (unwritten_.empty() || now < next_retry_) return;
  next_retry_ = now + image_retry_interval;
  std::erase_if(unwritten_, [this](const auto& entry) {
    try {
      shelf_->write(ImageKind::sleeping, entry.first, entry.second);
      return true;
    } catch (const std::runtime_error&) {
      ++status_.failed_writes;
      return false;
    }
  });
  status_.unwritten = unwritten_.size();
}

void ImageKeeper::close(TimePoint now) {
  next_retry_ = now;
  retry(now);
  for (const auto& [room, file] : unwritten_)
    log_->write_always({LogLevel::error, "sleeping room lost what it did since it was last written", {{"room", room}}});
}

void ImageKeeper::carry_out(const ImageTask& task, TimePoint now) {
  using enum ImageTask::Kind;
  if (task.kind == remove_sleeping || task.kind == set_sleeping_aside) return end_sleep(task, now);
  if (task.kind == pack)
    return tell_({.kind = ImageNews::Kind::packed, .serial = task.serial, .file = encode(*task.image)});
  if (task.kind == unpack) return tell_(unpack_image(task));
  if (task.kind == write_save) return store_save(*task.image, {FixedName{task.name}}, task.file, now);
  tell_(read(task.kind == read_save ? ImageKind::save : ImageKind::sleeping, task, now));
}

std::optional<Buffer> ImageKeeper::read_file(ImageKind kind, const std::string& name) {
  const auto held = kind == ImageKind::sleeping ? unwritten_.find(name) : unwritten_.end();
  return held != unwritten_.end() ? held->second : shelf_->read(kind, name);
}

ImageNews ImageKeeper::read(ImageKind kind, const ImageTask& task, TimePoint now) {
  ImageNews news{kind == ImageKind::save ? ImageNews::Kind::save_read : ImageNews::Kind::sleeping_read, task.serial};
  try {
    const auto file = read_file(kind, task.name);
    if (!file) {
      news.reply = {BackendStatus::no_such_save, "there is no save named " + quote(task.name)};
      return news;
    }
    auto image = decode_room_image(*file);
    check_fit(image, *settings_);
    if (kind == ImageKind::sleeping && ended_matches_.contains(image.match_id))
      throw std::runtime_error{"its match has ended"};
    // Two rooms would otherwise share one match.
    if (kind == ImageKind::sleeping && (image.setup.room != task.name || image.match_id.empty()))
      throw std::runtime_error{"it is not this room's own image, so it can only be opened as a save"};
    if (kind == ImageKind::sleeping && settings_->takes_posts()) {
      image.posts_made += post_number_gap;
      store_sleeping(task.name, encode(image), now);
      image.posts_made -= post_number_gap;
    }
    news.image = std::make_shared<const RoomImage>(std::move(image));
  } catch (const std::runtime_error& error) {
    ++status_.failed_loads;
    news.reply = {BackendStatus::unusable_save, "cannot load " + quote(task.name) + ": " + error.what()};
  }
  return news;
}

void ImageKeeper::end_sleep(const ImageTask& task, TimePoint now) try {
  const auto file = read_file(ImageKind::sleeping, task.name);
  if (!file) return;
  const auto image = decode_room_image(*file);
  const auto& match_id = task.match_id;
  if (image.match_id != match_id || image.setup.tick >= task.before_tick) return;
  if (task.kind == ImageTask::Kind::set_sleeping_aside) {
    shelf_->write(ImageKind::save, match_id, *file);
    log_->write({LogLevel::warning, "sleeping room set aside", {{"room", task.name}, {"save", match_id}}}, now);
  }
  unwritten_.erase(task.name);
  status_.unwritten = unwritten_.size();
  shelf_->remove(ImageKind::sleeping, task.name);
} catch (const std::runtime_error& error) {
  ++status_.failed_writes;
  ended_matches_.insert(task.match_id);
  log_->write({LogLevel::error, "an ended room keeps its image", {{"room", task.name}, {"error", error.what()}}}, now);
}

}  // namespace tactus
