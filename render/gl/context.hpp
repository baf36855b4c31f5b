#pragma once

#include <string>
#include <vector>

namespace wingline::gl {

/// An OpenGL 4.1 core context that needs no display. It owns every object made in it, so those need
/// no destructors. The driver is shut down with the last context, so that a process may then fork
/// and draw again in the child.
class Context {
 public:
  /// `device` is a number from 1 in the order of `device_names`, or a part of a name. If it is
  /// empty, WINGLINE_DEVICE in the environment stands in; without that, the first device is taken.
  /// Leaves the context current. Throws Error, saying what to install, if none can be made.
  explicit Context(std::string device = "");
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  void acquire() const;
  void release() const;

  /// The name that the driver gives itself.
  [[nodiscard]] const std::string& driver() const { return driver_; }

 private:
  friend std::vector<std::string> device_names();
  explicit Context(std::nullptr_t) {}

  /// Whether this EGL device has OpenGL 4.1. If so, the context is on it, and current.
  bool open(void* device);
  void close();

  void* display_ = nullptr;
  void* context_ = nullptr;
  std::string driver_;
};

/// Of the devices that can draw: GPUs first, then Mesa's software rasteriser.
std::vector<std::string> device_names();

}  // namespace wingline::gl
