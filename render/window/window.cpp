#include "render/window/window.hpp"

#include <SDL.h>

#include <cmath>
#include <memory>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/input.hpp"

namespace wingline {
namespace {

using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;

void check(bool done) {
  if (!done) throw Error("the window failed: ", SDL_GetError());
}

Surface own(SDL_Surface* surface) {
  check(surface != nullptr);
  return {surface, SDL_FreeSurface};
}

Surface wrap(const std::uint8_t* pixels, Size size, Uint32 format) {
  return own(SDL_CreateRGBSurfaceWithFormatFrom(const_cast<std::uint8_t*>(pixels), size.width,
                                                size.height, 32, 4 * size.width, format));
}

std::string name_of(const char* name) { return lower_case(name != nullptr ? name : ""); }

WindowEvent pointer(const char* kind, double x, double y, std::int64_t device = 0) {
  return {.kind = kind, .device = device, .x = x, .y = y};
}

std::optional<WindowEvent> translate(const SDL_Event& event, Size size) {
  switch (event.type) {
    case SDL_QUIT:
      return WindowEvent{"close"};
    case SDL_WINDOWEVENT:
      return WindowEvent{"expose"};
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return WindowEvent{event.key.repeat != 0 ? "repeat" : "key",
                         name_of(SDL_GetKeyName(event.key.keysym.sym)),
                         static_cast<double>(event.key.state)};
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      return pointer(event.type == SDL_MOUSEBUTTONDOWN ? "press" : "release", event.button.x,
                     event.button.y);
    case SDL_MOUSEMOTION:
      if (event.motion.state == 0) return {};
      return pointer("drag", event.motion.x, event.motion.y);
    case SDL_MOUSEWHEEL:
      return WindowEvent{"wheel", "", static_cast<double>(event.wheel.y)};
    case SDL_CONTROLLERDEVICEADDED:
      SDL_GameControllerOpen(event.cdevice.which);
      return {};
    case SDL_CONTROLLERDEVICEREMOVED:
      SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
      return WindowEvent{"unplug", "", 0, event.cdevice.which};
    case SDL_CONTROLLERAXISMOTION:
      return WindowEvent{"pad",
                         name_of(SDL_GameControllerGetStringForAxis(
                             static_cast<SDL_GameControllerAxis>(event.caxis.axis))),
                         std::max(event.caxis.value / 32767.0, -1.0), event.caxis.which};
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return WindowEvent{"pad",
                         name_of(SDL_GameControllerGetStringForButton(
                             static_cast<SDL_GameControllerButton>(event.cbutton.button))),
                         static_cast<double>(event.cbutton.state), event.cbutton.which};
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
      return pointer(event.type == SDL_FINGERUP ? "lift" : "finger",
                     double{event.tfinger.x} * size.width, double{event.tfinger.y} * size.height,
                     event.tfinger.fingerId);
    default:
      return {};
  }
}

}  // namespace

bool is_key_name(const std::string& name) {
  return SDL_GetKeyFromName(name.c_str()) != SDLK_UNKNOWN;
}

bool is_pad_axis_name(const std::string& name) {
  return name == name_of(SDL_GameControllerGetStringForAxis(
                     SDL_GameControllerGetAxisFromString(name.c_str()))) &&
         !name.empty();
}

bool is_pad_button_name(const std::string& name) {
  return SDL_GameControllerGetButtonFromString(name.c_str()) != SDL_CONTROLLER_BUTTON_INVALID;
}

Window::Window(const std::string& title, Size size) {
  // Left to itself, SDL falls back on a driver that shows nothing.
  const bool wayland = SDL_getenv("DISPLAY") == nullptr && SDL_getenv("WAYLAND_DISPLAY") != nullptr;
  SDL_SetHint(SDL_HINT_VIDEODRIVER, wayland ? "wayland" : "x11");
  SDL_setenv("SDL_VIDEO_X11_WMCLASS", "wingline", 0);
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    throw Error("there is no display to open a window on (", SDL_GetError(),
                "); `wingline render` makes a film without one");
  }
  if (name_of(SDL_GetCurrentVideoDriver()) == "x11")
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
  window_ = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             size.width, size.height, SDL_WINDOW_RESIZABLE);
  check(window_ != nullptr);
  SDL_SetWindowMinimumSize(window_, 320, 180);
  SDL_StopTextInput();
}

void Window::close() {
  if (window_ == nullptr) return;
  SDL_DestroyWindow(std::exchange(window_, nullptr));
  SDL_Quit();
}

SDL_Surface* Window::surface() const {
  SDL_Surface* surface = SDL_GetWindowSurface(window_);
  check(surface != nullptr);
  return surface;
}

void Window::set_title(const std::string& title) { SDL_SetWindowTitle(window_, title.c_str()); }

Size Window::size() const { return {surface()->w, surface()->h}; }

std::vector<WindowEvent> Window::poll(double seconds) const {
  std::vector<WindowEvent> events;
  SDL_Event event;
  const int wait = static_cast<int>(std::ceil(1000 * std::max(seconds, 0.0)));
  for (int more = SDL_WaitEventTimeout(&event, wait); more != 0; more = SDL_PollEvent(&event)) {
    if (auto ours = translate(event, size())) events.push_back(std::move(*ours));
  }
  return events;
}

void Window::wake() {
  SDL_Event event{};
  event.type = SDL_USEREVENT;
  SDL_PushEvent(&event);
}

void Window::clear() { check(SDL_FillRect(surface(), nullptr, 0) == 0); }

void Window::paint(const std::uint8_t* pixels, Size size, const std::array<int, 4>& place) {
  const Surface converted = own(
      SDL_ConvertSurface(wrap(pixels, size, SDL_PIXELFORMAT_BGR888).get(), surface()->format, 0));
  const SDL_Rect onto{place[0], place[1], place[2], place[3]};
  check(SDL_SoftStretchLinear(converted.get(), nullptr, surface(), &onto) == 0);
}

void Window::overlay(const std::uint8_t* pixels, Size size, int left, int top) {
  // SDL has vector code only for colours in the window's own order.
  const Surface converted = own(SDL_ConvertSurfaceFormat(
      wrap(pixels, size, SDL_PIXELFORMAT_RGBA32).get(), SDL_PIXELFORMAT_ARGB8888, 0));
  SDL_Rect onto{left, top, size.width, size.height};
  check(SDL_BlitSurface(converted.get(), nullptr, surface(), &onto) == 0);
}

void Window::show() { SDL_UpdateWindowSurface(window_); }

}  // namespace wingline
