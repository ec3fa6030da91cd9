#pragma once

#include <tactus/client.hpp>

#include "web/flat_scenes.hpp"
#include "web/page_transport.hpp"

namespace tactus {

// The one client of a WebAssembly module, as its page sees it. A call takes its arguments from `request`, which the
// page fills, and leaves its results in an image. Each may throw.
class WebClient {
 public:
  // The request's characters hold the options, in JSON. The request and the time must outlive it.
  WebClient(const FlatImage& request, const double& now_ms, std::vector<GameType> games);

  void receive(bool is_from_heir) { transport_->deliver(as_bytes(request_->characters), is_from_heir); }
  // The cells are the axes, and then a mask of the buttons.
  void set_input();
  // The cell is the stamp of the display's vsync.
  void frame(FlatImage& out);
  // The cell is the tick.
  void replay_frame(FlatImage& out);

  // The cells are its fields.
  [[nodiscard]] SendResult send_typed(std::size_t kind);
  // The cells are whom it is for, or -1, and its channel.
  [[nodiscard]] SendResult send_chat();

  // Both in JSON.
  [[nodiscard]] std::string describe_match() const;
  [[nodiscard]] std::string describe_state() const;

  [[nodiscard]] Client& client() noexcept { return client_; }

  // The rest is for the page's `predict`, while that runs. An entity is named by where its cells begin in an image.

  // The step's number and seconds, and its input: a mask of the buttons that are held, the axes, and the presses.
  void read_step(FlatImage& out) const;
  void read_predicted_scene(FlatImage& out, bool only_own) const;
  // The cells are a flag for each field that is to be set, and then the fields.
  void edit(FlatImage& image, std::size_t first_cell, bool is_teleport);
  // The same, after the id and the owner or -1.
  void spawn(std::size_t kind);
  void despawn(const FlatImage& image, std::size_t first_cell) { step().despawn(entity_in(image, first_cell)); }
  // The cells are its number and the size of its name. The characters are its name and its data.
  void play();

 private:
  [[nodiscard]] Client open(std::vector<GameType> games);
  [[nodiscard]] FlatScenes& scenes();
  [[nodiscard]] Prediction& step() const;
  [[nodiscard]] const Entity& entity_in(const FlatImage& image, std::size_t first_cell) const;
  void set_given_fields(std::size_t kind, std::size_t first_flag, RecordWriter out);

  const FlatImage* request_;
  const double* now_ms_;
  PageTransport* transport_ = nullptr;
  Client client_;
  FramePacer pacer_;
  TimePoint present_;
  std::optional<FlatScenes> scenes_;
  std::optional<MessageTable> commands_;
  Prediction* step_ = nullptr;
};

}  // namespace tactus
