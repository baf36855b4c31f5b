// Averages each pixel's samples, taking those that are out of focus from the blurred picture.
#include "focus.glsl"

in vec2 uv;
out vec4 result;

uniform sampler2D blurred;

void main() {
  vec4 soft = defocus > 0.0 ? textureLod(blurred, uv, 0.0) : vec4(0.0);
  vec4 sum = vec4(0.0);
  for (int each = 0; each < 4; ++each) {
    vec4 value = texelFetch(samples, ivec2(gl_FragCoord.xy), each);
    vec3 light = mix(value.rgb, soft.rgb, max(smoothstep(0.8, 2.2, abs(confusion(value.a))), soft.a));
    sum += vec4(light, 1.0) / (1.0 + light.g);  // or one bright sample would own the pixel (Karis 2014)
  }
  result = vec4(sum.rgb / sum.a, 1.0);
}
