// What the JavaScript of the SDK calls. web/src/engine.ts has the other side.
#include <tactus/detail/linked_games.hpp>

#include "web/web_client.hpp"

namespace tactus {
namespace {

// Of all that the two sides agree on. The SDK refuses a module that has another.
constexpr int web_interface_version = 1;
constexpr int has_thrown = -1;

enum Image : std::uint8_t {
  request_image,
  reply_image,
  frame_image,
  replay_image,
  own_image,
  scene_image,
  image_count
};

struct Module {
  // The page writes the first. The rest say where each image has its cells and its characters, and how many of the
  // second, as of the latest call.
  struct {
    double now_ms = 0;
    std::array<std::array<double, 3>, image_count> places{};
  } shared;
  std::array<FlatImage, image_count> images;
  std::optional<WebClient> client;
};

Module& module() {
  static Module only;
  return only;
}

FlatImage& image(int number) { return module().images.at(static_cast<std::size_t>(number)); }
WebClient& client() { return module().client.value(); }

// No exception may reach the page. Its text is left in the reply's characters.
template <class Work>
int guarded(Work work) noexcept {
  int result = has_thrown;
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      result = 0;
    } else {
      result = static_cast<int>(work());
    }
  } catch (const std::exception& error) {
    image(reply_image).characters = error.what();
  } catch (...) {
    image(reply_image).characters = "the game has thrown something that is no std::exception";
  }
  const auto address = [](const void* data) { return static_cast<double>(reinterpret_cast<std::uintptr_t>(data)); };
  std::ranges::transform(module().images, module().shared.places.begin(), [&](const FlatImage& one) {
    return std::array{address(one.cells.data()), address(one.characters.data()),
                      static_cast<double>(one.characters.size())};
  });
  return result;
}

}  // namespace

extern "C" {

TACTUS_FOR_PAGE(interfaceVersion) int tactus_web_interface_version() { return web_interface_version; }
TACTUS_FOR_PAGE(sharedAddress) void* tactus_web_shared_address() { return &module().shared; }

// Makes the request that large. What it held is kept.
TACTUS_FOR_PAGE(resize) int tactus_web_resize(std::size_t cells, std::size_t characters) {
  return guarded([=] {
    image(request_image).cells.resize(cells);
    image(request_image).characters.resize(characters);
  });
}

TACTUS_FOR_PAGE(open) int tactus_web_open() {
  return guarded([] { module().client.emplace(image(request_image), module().shared.now_ms, detail::linked_games()); });
}
TACTUS_FOR_PAGE(receive) int tactus_web_receive(bool is_from_heir) {
  return guarded([=] { client().receive(is_from_heir); });
}
TACTUS_FOR_PAGE(poll) int tactus_web_poll() {
  return guarded([] { client().client().poll(); });
}
TACTUS_FOR_PAGE(leave) int tactus_web_leave() {
  return guarded([] { client().client().leave(); });
}
TACTUS_FOR_PAGE(state) int tactus_web_state() {
  return guarded([] { return client().client().state(); });
}
TACTUS_FOR_PAGE(describeMatch) int tactus_web_describe_match() {
  return guarded([] { image(reply_image).characters = client().describe_match(); });
}
TACTUS_FOR_PAGE(describeState) int tactus_web_describe_state() {
  return guarded([] { image(reply_image).characters = client().describe_state(); });
}

TACTUS_FOR_PAGE(setInput) int tactus_web_set_input() {
  return guarded([] { client().set_input(); });
}
TACTUS_FOR_PAGE(sendTyped) int tactus_web_send_typed(std::size_t kind) {
  return guarded([=] { return client().send_typed(kind); });
}
TACTUS_FOR_PAGE(sendBytes) int tactus_web_send_bytes() {
  return guarded([] { return client().client().send_command(image(request_image).characters); });
}
TACTUS_FOR_PAGE(sendChat) int tactus_web_send_chat() {
  return guarded([] { return client().send_chat(); });
}

TACTUS_FOR_PAGE(frame) int tactus_web_frame() {
  return guarded([] { client().frame(image(frame_image)); });
}
TACTUS_FOR_PAGE(replayFrame) int tactus_web_replay_frame() {
  return guarded([] { client().replay_frame(image(replay_image)); });
}

TACTUS_FOR_PAGE(readStep) int tactus_web_read_step() {
  return guarded([] { client().read_step(image(reply_image)); });
}
TACTUS_FOR_PAGE(readPredictedScene) int tactus_web_read_predicted_scene(int number) {
  return guarded([=] { client().read_predicted_scene(image(number), number == own_image); });
}
TACTUS_FOR_PAGE(edit) int tactus_web_edit(int number, std::size_t first_cell, bool is_teleport) {
  return guarded([=] { client().edit(image(number), first_cell, is_teleport); });
}
TACTUS_FOR_PAGE(spawn) int tactus_web_spawn(std::size_t kind) {
  return guarded([=] { client().spawn(kind); });
}
TACTUS_FOR_PAGE(despawn) int tactus_web_despawn(int number, std::size_t first_cell) {
  return guarded([=] { client().despawn(image(number), first_cell); });
}
TACTUS_FOR_PAGE(play) int tactus_web_play() {
  return guarded([] { client().play(); });
}
}

}  // namespace tactus
