// A block of the picture: left, bottom, right, top.
layout(location = 0) in vec4 block;

out vec2 uv;

void main() {
  uv = vec2((gl_VertexID & 1) == 0 ? block.x : block.z, gl_VertexID < 2 ? block.y : block.w);
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
