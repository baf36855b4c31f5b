// Averages a body's samples into the pixels that they belong to, as premultiplied colour.
out vec4 result;

uniform sampler2DMS tile;
uniform int scale;
uniform vec2 corner;
uniform float opacity;

void main() {
  ivec2 first = ivec2(gl_FragCoord.xy - corner) * scale;
  // A glint counts for less, or one sample of it would own the pixel and sparkle (Karis 2014).
  vec4 light = vec4(0.0);
  float covered = 0.0;
  for (int y = 0; y < scale; ++y) {
    for (int x = 0; x < scale; ++x) {
      for (int each = 0; each < 4; ++each) {
        vec4 value = texelFetch(tile, first + ivec2(x, y), each);
        light += value * (1.0 / (1.0 + value.g));
        covered += value.a;
      }
    }
  }
  covered *= opacity / float(4 * scale * scale);
  result = vec4(light.rgb / max(light.a, 1e-6), 1.0) * covered;
}
