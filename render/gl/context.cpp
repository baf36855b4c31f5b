#include "render/gl/context.hpp"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <array>

#include "sim/core/error.hpp"

namespace wingline::gl {
namespace {

constexpr const char* kCure =
    "; on Debian or Ubuntu install libegl1, libopengl0, libegl-mesa0 and libgl1-mesa-dri";

EGLContext context_on(EGLDisplay display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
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

}  // namespace

Context::Context() {
  // libepoxy aborts the process where a library or an extension is missing, so look first.
  for (const char* library : {"libEGL.so.1", "libOpenGL.so.0"}) {
    if (dlopen(library, RTLD_LAZY) == nullptr) {
      throw Error("cannot render: EGL's ", library, " is missing", kCure);
    }
  }
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);  // software comes last
  }
  for (EGLint i = 0; i < count && context_ == EGL_NO_CONTEXT; ++i) {
    display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
    context_ = context_on(display_);
  }
  if (context_ == EGL_NO_CONTEXT) throw Error("cannot render: EGL has no OpenGL 4.1 driver", kCure);
  acquire();
  driver_ = text(glGetString(GL_RENDERER));
}

Context::~Context() {
  if (eglGetCurrentContext() == context_) release();
  eglDestroyContext(display_, context_);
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
