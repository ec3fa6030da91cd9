#include "controls.hpp"

#include <SDL.h>

#include <array>
#include <cmath>

namespace viewer {
namespace {

std::optional<std::size_t> button_of(const SDL_Event& event) {
  if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    return event.button.button == SDL_BUTTON_LEFT ? 0 : event.button.button == SDL_BUTTON_RIGHT ? 1 : 2;
  }
  if (event.type != SDL_KEYDOWN && event.type != SDL_KEYUP) return std::nullopt;
  const auto key = event.key.keysym.scancode;
  if (key == SDL_SCANCODE_SPACE) return 0;
  if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) return key - SDL_SCANCODE_1;
  return std::nullopt;
}

}  // namespace

Controls::Requests Controls::poll(const std::function<void()>& on_button) {
  Requests requests;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (const auto button = button_of(event)) {
      buttons_[*button] = event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN;
      on_button();
    }
    if (event.type == SDL_MOUSEWHEEL) requests.zooms += event.wheel.y;
    const auto key = event.type == SDL_KEYDOWN ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
    if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE) requests.quit = true;
    if (key == SDL_SCANCODE_SPACE && event.key.repeat == 0) requests.toggle_pause = !requests.toggle_pause;
    if (key == SDL_SCANCODE_P && event.key.repeat == 0) requests.ask_for_pause = true;
    if (key == SDL_SCANCODE_RIGHT) ++requests.seeks;
    if (key == SDL_SCANCODE_LEFT) --requests.seeks;
  }
  return requests;
}

tactus::Input Controls::input(const tactus::Schema& schema, Vector origin) const {
  const auto* keys = SDL_GetKeyboardState(nullptr);
  const auto held = [&](SDL_Scancode letter, SDL_Scancode arrow) {
    return keys[letter] != 0 || keys[arrow] != 0 ? 1 : 0;
  };
  const std::array directions{held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
                              held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP)};
  int pointer_x = 0;
  int pointer_y = 0;
  SDL_GetMouseState(&pointer_x, &pointer_y);

  tactus::Input input{.buttons = buttons_};
  std::size_t scalars = 0;
  std::size_t angles = 0;
  for (std::size_t index = 0; index < schema.axes.size(); ++index) {
    const auto& axis = schema.axes[index];
    if (axis.type == tactus::Field::Type::angle && angles++ == 0) {
      input.axes[index] = std::atan2(pointer_y - origin.y, pointer_x - origin.x);
    } else if (axis.type == tactus::Field::Type::scalar && scalars < directions.size()) {
      const auto direction = directions[scalars++];
      input.axes[index] = direction > 0 ? axis.max : direction < 0 ? axis.min : 0;
    }
  }
  return input;
}

}  // namespace viewer
