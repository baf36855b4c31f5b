// The ground, out to where the haze has taken it.
uniform mat4 clip_from_world;
uniform vec3 eye;

void main() {
  vec2 corner = eye.xz + (vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5) * 16000.0;
  gl_Position = clip_from_world * vec4(corner.x, 0.0, corner.y, 1.0);
}
