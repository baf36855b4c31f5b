#include "bindings/convert.hpp"
#include "render/output/encoder.hpp"
#include "render/renderer.hpp"

namespace wingline::bindings {
namespace {

namespace fs = std::filesystem;
using py::arg;
using Pixels = py::array_t<std::uint8_t, py::array::c_style>;
using Sides = std::pair<int, int>;

Size size_of(const Sides& sides) { return {sides.first, sides.second}; }

/// A renderer that knows the shape of its arrays.
struct SizedRenderer : Renderer {
  SizedRenderer(const Stage& stage, const std::string& quality, const Sides& sides)
      : Renderer(stage, quality_named(quality), size_of(sides)),
        shape{sides.second, sides.first, 4} {}
  Shape shape;
};

void bind_render(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  module.def(
      "default_size",
      [](const std::string& quality) {
        const Size size = quality_named(quality).picture;
        return Sides{size.width, size.height};
      },
      arg("quality"));

  py::class_<Stage>(module, "Stage")
      .def(py::init([](const fs::path& track, std::optional<double> flash,
                       decltype(Inspection::pins) pins) {
             return std::make_unique<Stage>(track, Inspection{flash, std::move(pins)});
           }),
           arg("track"), arg("flash"), arg("pins"));

  py::class_<SizedRenderer>(module, "Renderer")
      .def(py::init<const Stage&, const std::string&, const Sides&>(), arg("stage"), arg("quality"),
           arg("size"), py::keep_alive<1, 2>())
      .def_property_readonly("driver",
                             [](const SizedRenderer& renderer) { return renderer.driver(); })
      .def(
          "draw",
          [](SizedRenderer& renderer, std::size_t frame) {
            Pixels pixels(renderer.shape);
            std::uint8_t* bytes = pixels.mutable_data();
            {
              const py::gil_scoped_release released;
              renderer.draw(frame, bytes);
            }
            return pixels;
          },
          arg("frame"), "sRGB bytes, as [row, column, RGBA].");

  py::class_<Encoder>(module, "Encoder")
      .def(py::init([](const fs::path& path, const Sides& sides, const std::string& quality,
                       const Stage& stage, std::size_t first, std::size_t count) {
             return std::make_unique<Encoder>(path, size_of(sides), quality_named(quality), stage,
                                              first, count);
           }),
           arg("path"), arg("size"), arg("quality"), arg("stage"), arg("first"), arg("count"))
      .def(
          "write",
          [](Encoder& encoder, const Pixels& pixels) {
            const std::span bytes(pixels.data(), static_cast<std::size_t>(pixels.size()));
            const py::gil_scoped_release released;
            encoder.write(bytes);
          },
          arg("pixels"))
      .def("finish", &Encoder::finish, unlocked);
}

}  // namespace
}  // namespace wingline::bindings

PYBIND11_MODULE(_render, module) {
  module.doc() = "Wingline's renderer.";
  wingline::bindings::translate_errors();
  wingline::bindings::bind_render(module);
}
