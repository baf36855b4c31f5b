// The picture at half size, with the confusion of its nearest pixel in alpha.
#include "focus.glsl"

out vec4 result;

void main() {
  ivec2 first = 2 * ivec2(gl_FragCoord.xy);
  ivec2 last = textureSize(sharp, 0) - 1;
  result = vec4(0.0, 0.0, 0.0, 1e4);
  for (int each = 0; each < 4; ++each) {
    vec4 value = texelFetch(sharp, min(first + ivec2(each & 1, each >> 1), last), 0);
    result = vec4(result.rgb + 0.25 * min(value.rgb, 6.0), min(result.a, value.a));
  }
  result.a = confusion(result.a);
}
