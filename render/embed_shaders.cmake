# Writes OUTPUT, a source file that holds the text of every shader in FOLDER.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} source)
  string(APPEND entries "  if (name == \"${name}\") return R\"glsl(${source})glsl\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"render/gl/shader_sources.hpp\"

std::string_view wingline::gl::shader_source(std::string_view name) {
${entries}  return {};
}
")
