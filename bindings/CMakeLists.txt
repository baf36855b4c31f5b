find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_sim NO_EXTRAS
  sim_module.cpp load_bindings.cpp log_pickle.cpp flight_bindings.cpp
  bird_bindings.cpp swarm_bindings.cpp)
target_link_libraries(_sim PRIVATE wingline::sim wingline::export)
install(TARGETS _sim DESTINATION wingline COMPONENT python)

if(WINGLINE_RENDER)
  pybind11_add_module(_render NO_EXTRAS render_module.cpp)
  target_link_libraries(_render PRIVATE wingline::render)
  pybind11_add_module(_window NO_EXTRAS window_module.cpp)
  target_link_libraries(_window PRIVATE wingline_window)
  install(TARGETS _render _window DESTINATION wingline COMPONENT python)
endif()
