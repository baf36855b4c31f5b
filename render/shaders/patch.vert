// A rectangle of pixels.
layout(location = 0) in vec4 corners;

uniform sampler2D set;

out vec2 uv;

void main() {
  uv = mix(corners.xy, corners.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1)) / vec2(textureSize(set, 0));
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
