// For what is lit at its vertices.
#include "set.glsl"

in vec3 light;

void main() { write_set(max(light, 0.0), 1.0 / gl_FragCoord.w); }
