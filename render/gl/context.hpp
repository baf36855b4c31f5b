#pragma once

#include <string>

namespace wingline::gl {

/// An OpenGL 4.1 core context that needs no display: on a GPU if there is one, else on Mesa's
/// software rasteriser. It owns every object made in it, so those need no destructors.
class Context {
 public:
  /// Leaves the context current. Throws Error, saying what to install, if none can be made.
  Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  void acquire() const;
  void release() const;

  /// The name that the driver gives itself.
  [[nodiscard]] const std::string& driver() const { return driver_; }

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  std::string driver_;
};

}  // namespace wingline::gl
