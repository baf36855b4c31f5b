// The swarm's specks: their light, and in alpha the share of what is behind that gets through.
#include "farm.glsl"

in vec2 uv;
out vec4 result;

uniform sampler2D specks;
uniform sampler2D set;

void main() {
  vec3 sum = textureLod(specks, uv, 0.0).rgb;
  vec2 mean = sum.gb / (sum.r + 1e-6);
  float behind = texelFetch(set, ivec2(gl_FragCoord.xy), 0).a;
  float through = 1.0 / square(1.0 + 0.7 * sum.r * step(0.97, behind * mean.y));
  vec4 mist = haze_along(view_ray(uv), 1.0 / (mean.y + 1e-4));
  vec3 light = sun * vec3(0.8, 0.55, 0.3) * mean.x + ambient * vec3(0.26, 0.15, 0.07);
  result = vec4((light * mist.a + mist.rgb) * (1.0 - through), through);
}
