// The swarm's specks: their light, and in alpha the share of what is behind that gets through.
#include "farm.glsl"

in vec2 uv;
out vec4 result;

uniform sampler2D specks;
uniform sampler2D set;

void main() {
  vec3 sum = texelFetch(specks, ivec2(uv * vec2(textureSize(specks, 0))), 0).rgb;
  vec2 mean = sum.gb / (sum.r + 1e-6);
  float behind = texelFetch(set, ivec2(gl_FragCoord.xy), 0).a;
  float depth = sum.r * step(0.97, behind * mean.y);
  float through = 1.0 / (1.0 + depth * (1.0 + 0.6 * depth));
  vec3 light = sun * vec3(0.7, 0.5, 0.3) * mean.x + ambient * vec3(0.13, 0.075, 0.04);
  result = vec4(mix(light, horizon, 0.3 * haze / (mean.y + haze)) * (1.0 - through), through);
}
