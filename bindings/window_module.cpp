#include "bindings/convert.hpp"
#include "render/window/window.hpp"

namespace wingline::bindings {
namespace {

using py::arg;
using Pixels = py::array_t<std::uint8_t, py::array::c_style>;

Size size_of(const Pixels& pixels) {
  if (pixels.ndim() != 3 || pixels.shape(2) != 4)
    throw Error("a picture must be [row, column, RGBA]");
  return {static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0))};
}

void bind_window(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<WindowEvent>(module, "Event")
      .def_readonly("kind", &WindowEvent::kind)
      .def_readonly("name", &WindowEvent::name)
      .def_readonly("value", &WindowEvent::value)
      .def_readonly("device", &WindowEvent::device)
      .def_readonly("x", &WindowEvent::x)
      .def_readonly("y", &WindowEvent::y);
  py::class_<Window>(module, "Window")
      .def(py::init([](const std::string& title, const std::array<int, 2>& sides) {
             return std::make_unique<Window>(title, Size{sides[0], sides[1]});
           }),
           arg("title"), arg("size"))
      .def_property_readonly("size",
                             [](const Window& window) {
                               return std::pair{window.size().width, window.size().height};
                             })
      .def("close", &Window::close)
      .def("set_title", &Window::set_title, arg("title"))
      .def("poll", &Window::poll, arg("seconds"), unlocked)
      .def_static("wake", &Window::wake)
      .def("clear", &Window::clear)
      .def(
          "paint",
          [](Window& window, const Pixels& pixels, const std::array<int, 4>& place) {
            window.paint(pixels.data(), size_of(pixels), place);
          },
          arg("pixels"), arg("place"), unlocked)
      .def(
          "overlay",
          [](Window& window, const Pixels& pixels, int left, int top) {
            window.overlay(pixels.data(), size_of(pixels), left, top);
          },
          arg("pixels"), arg("left"), arg("top"), unlocked)
      .def("show", &Window::show, unlocked);
  module.def("is_key_name", &is_key_name, arg("name"));
  module.def("is_pad_axis_name", &is_pad_axis_name, arg("name"));
  module.def("is_pad_button_name", &is_pad_button_name, arg("name"));
}

}  // namespace
}  // namespace wingline::bindings

PYBIND11_MODULE(_window, module) {
  module.doc() = "Wingline's window.";
  wingline::bindings::translate_errors();
  wingline::bindings::bind_window(module);
}
