#include "render/renderer.hpp"

#include "render/gl/context.hpp"
#include "render/passes/lens.hpp"
#include "render/scenes/scene.hpp"
#include "sim/core/error.hpp"

namespace wingline {
namespace {

std::unique_ptr<Scene> scene_of(const Stage& stage, const Quality& quality, Size size) {
  if (!stage.patches().empty()) return farm_scene(stage, quality, size);
  return (stage.traits().empty() ? pan_scene : hall_scene)(stage, quality, size);
}

}  // namespace

class Renderer::Passes {
 public:
  Passes(const Stage& stage, const Quality& quality, Size size, const std::string& device)
      : context_(device),
        size_(size),
        scene_(scene_of(stage, quality, size)),
        lens_(size),
        picture_(GL_RGBA16F, size),
        print_(GL_RGBA8, size) {}

  [[nodiscard]] const gl::Context& context() const { return context_; }

  void draw(const Moment& now, std::uint8_t* pixels) {
    const View view(now.camera, size_);
    scene_->draw(now, view, picture_);
    photograph(now, lens_.draw(now, view, picture_.texture));
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  }

 private:
  void photograph(const Moment& now, const gl::Texture& glare) {
    print_.target.use();
    photograph_program_.use()
        .set("picture", picture_.texture)
        .set("glare", glare)
        .set("stop_down", now.stop_down)
        .set("stops", now.camera.stops)
        .set("frame", static_cast<int>(now.frame));
    for_each_field<Grade>(
        [&](const auto& field) { photograph_program_.set(field.name, now.grade.*field.member); });
    photograph_program_.fill();
  }

  gl::Context context_;
  Size size_;
  std::unique_ptr<Scene> scene_;
  LensPass lens_;
  gl::Surface picture_;  // linear and unclipped
  gl::Surface print_;
  gl::Program photograph_program_{"photograph.frag"};
};

const Quality& quality_named(std::string_view name) {
  for (const Quality& quality : kQualities) {
    if (quality.name == name) return quality;
  }
  throw Error("the quality is '", name, "'; it must be draft, standard or high");
}

void check_picture_size(Size size) {
  if (std::min(size.width, size.height) < kSmallestSide ||
      std::max(size.width, size.height) > kLargestSide) {
    throw Error("the picture is ", size.width, "x", size.height, "; each side must be from ",
                kSmallestSide, " to ", kLargestSide, " pixels");
  }
}

Renderer::Renderer(const Stage& stage, const Quality& quality, Size size, const std::string& device)
    : stage_(stage) {
  check_picture_size(size);
  passes_ = std::make_unique<Passes>(stage, quality, size, device);
  passes_->context().release();
}

Renderer::~Renderer() = default;

const std::string& Renderer::driver() const { return passes_->context().driver(); }

void Renderer::draw(std::size_t frame, std::uint8_t* pixels,
                    const std::optional<Viewpoint>& viewpoint) {
  const Moment now = stage_.moment(frame, viewpoint);
  passes_->context().acquire();
  passes_->draw(now, pixels);
  const GLenum failure = glGetError();
  passes_->context().release();
  if (failure != GL_NO_ERROR) throw Error("cannot render: OpenGL reported error ", failure);
}

}  // namespace wingline
