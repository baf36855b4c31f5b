pkg_check_modules(Epoxy REQUIRED IMPORTED_TARGET epoxy)
find_package(TBB REQUIRED)

# Meshes link no OpenGL, so that an exporter can use them.
file(GLOB mesh_sources CONFIGURE_DEPENDS mesh/*.cpp)
add_library(wingline_mesh STATIC ${mesh_sources})
add_library(wingline::mesh ALIAS wingline_mesh)
target_link_libraries(wingline_mesh PUBLIC wingline::track PRIVATE TBB::tbb)

# Shaders travel inside the library.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shader_sources.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake
  DEPENDS ${shaders} embed_shaders.cmake)

file(GLOB render_sources CONFIGURE_DEPENDS *.cpp gl/*.cpp output/*.cpp passes/*.cpp scenes/*.cpp surfaces/*.cpp)
add_library(wingline_render STATIC ${render_sources} ${embedded})
add_library(wingline::render ALIAS wingline_render)
target_link_libraries(wingline_render PUBLIC wingline::mesh PRIVATE PkgConfig::Epoxy TBB::tbb)
