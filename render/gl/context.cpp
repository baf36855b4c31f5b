#include "render/gl/context.hpp"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "sim/core/error.hpp"
#include "sim/core/input.hpp"

namespace wingline::gl {
namespace {

constexpr const char* kCure =
    "; on Debian or Ubuntu install libegl1, libopengl0, libegl-mesa0 and libgl1-mesa-dri";

EGLContext context_on(EGLDisplay display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
      eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
    return EGL_NO_CONTEXT;
  }
  const std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                     4,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     1,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
  return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
}

std::vector<EGLDeviceEXT> egl_devices() {
  // libepoxy aborts the process where a library or an extension is missing, so look first.
  for (const char* library : {"libEGL.so.1", "libOpenGL.so.0"}) {
    if (dlopen(library, RTLD_LAZY) == nullptr) {
      throw Error("cannot render: EGL's ", library, " is missing", kCure);
    }
  }
  constexpr EGLint kMost = 64;
  std::vector<EGLDeviceEXT> devices(kMost);
  EGLint count = 0;
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    eglQueryDevicesEXT(kMost, devices.data(), &count);  // software comes last
  }
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

/// EGL has one display for each device, which all the contexts of a process share.
struct Displays {
  std::mutex mutex;
  std::map<EGLDisplay, int> users;
  pid_t process = 0;  // that started their drivers
  /// NVIDIA's driver works only in the process that first started it, even after that has let go.
  std::atomic<pid_t> nvidia_process = 0;

  /// A driver's threads are not copied by a fork, and the child would wait on them for ever.
  [[nodiscard]] bool inherited() const { return !users.empty() && process != getpid(); }
};

Displays& displays() {
  static Displays all;
  return all;
}

/// This comes before any call to EGL, since a child shares its parent's handles on the device.
void require_own_drivers() {
  if (displays().inherited()) {
    throw Error(
        "cannot render: this process was forked while its parent was drawing; fork before or "
        "after that, or start the process with the method 'spawn'");
  }
  if (const pid_t first = displays().nvidia_process; first != 0 && first != getpid()) {
    throw Error(
        "cannot render: this process was forked after its parent used NVIDIA's driver; fork "
        "before that, or start the process with the method 'spawn'");
  }
}

}  // namespace

Context::Context(std::string device) {
  if (const char* set = std::getenv("WINGLINE_DEVICE"); device.empty() && set != nullptr)
    device = set;
  require_own_drivers();
  const bool numbered = device.find_first_not_of("0123456789") == std::string::npos;
  std::vector<std::string> passed_over;
  for (EGLDeviceEXT each : egl_devices()) {
    if (!open(each)) continue;
    const std::string number = text(passed_over.size() + 1);
    if (numbered ? device.empty() || device == number
                 : lower_case(driver_).find(lower_case(device)) != std::string::npos)
      return;
    passed_over.push_back(text(number, " is ", driver_));
    close();
  }
  if (passed_over.empty()) throw Error("cannot render: EGL has no OpenGL 4.1 driver", kCure);
  throw Error("cannot render: there is no device '", device, "'; ", listed(passed_over));
}

Context::~Context() { close(); }

bool Context::open(void* device) {
  {
    const std::lock_guard held(displays().mutex);
    display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (display_ == EGL_NO_DISPLAY) return false;
    displays().process = getpid();
    ++displays().users[display_];
    context_ = context_on(display_);
  }
  if (context_ == EGL_NO_CONTEXT) {
    close();
    return false;
  }
  acquire();
  driver_ = text(glGetString(GL_RENDERER));
  if (text(glGetString(GL_VENDOR)).starts_with("NVIDIA")) displays().nvidia_process = getpid();
  return true;
}

void Context::close() {
  if (display_ == EGL_NO_DISPLAY || displays().inherited()) return;
  const std::lock_guard held(displays().mutex);
  if (context_ != EGL_NO_CONTEXT) {
    if (eglGetCurrentContext() == context_) release();
    eglDestroyContext(display_, context_);
  }
  if (--displays().users[display_] == 0) {
    displays().users.erase(display_);
    eglTerminate(display_);
    eglReleaseThread();
  }
  display_ = context_ = nullptr;
}

std::vector<std::string> device_names() {
  require_own_drivers();
  std::vector<std::string> names;
  for (EGLDeviceEXT device : egl_devices()) {
    if (Context trial(nullptr); trial.open(device)) names.push_back(trial.driver());
  }
  return names;
}

void Context::acquire() const {
  eglBindAPI(EGL_OPENGL_API);
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    throw Error("cannot render: EGL refused the context (error ", eglGetError(), ")");
  }
}

void Context::release() const {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

}  // namespace wingline::gl
