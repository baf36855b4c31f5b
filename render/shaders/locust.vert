// Beats a locust's wings, the hind pair a little ahead, or lays them along its back.
#include "farm.glsl"

layout(location = 0) in vec4 position_and_hind;
layout(location = 1) in vec4 normal_and_out;
layout(location = 2) in vec4 colour_and_across;

uniform mat3 world_from_body;
uniform vec3 origin;
uniform float sunlit;
uniform float flying;
uniform float wing;  // 0 or 1
uniform float phase_now;

centroid out vec3 light;
out vec3 on_wing;  // along, across, and how much its veins show

vec2 turn(vec2 v, float angle) { return cos(angle) * v + sin(angle) * vec2(-v.y, v.x); }

void main() {
  vec3 p = position_and_hind.xyz;
  vec3 n = normal_and_out.xyz;
  float hind = position_and_hind.w;
  if (wing > 0.0) {
    float side = sign(p.x);
    float beat = phase_now + 0.6 * hind;
    float flap = side * (0.15 + (0.62 + 0.3 * hind) * sin(beat));
    float twist = -0.4 * cos(beat) * normal_and_out.w;
    vec3 root = vec3(side * 0.003, 0.005, 0.004);
    p -= root;
    p.yz = turn(p.yz, twist);
    n.yz = turn(n.yz, twist);
    p.xy = turn(p.xy, flap);
    n.xy = turn(n.xy, flap);
    float across = colour_and_across.w * (1.0 - 0.5 * square(normal_and_out.w));
    vec3 folded = vec3(side * (0.0056 - 0.004 * across - 0.003 * normal_and_out.w - 0.001 * hind), 0.0075 * across, 0.008 - 0.063 * normal_and_out.w);
    p = mix(folded, p + root, flying);
    n = mix(vec3(side, 0.4, 0.0), n, flying);
  }
  vec3 place = origin + world_from_body * p;
  vec3 ray = normalize(place - eye);
  vec3 normal = normalize(world_from_body * n);
  normal *= dot(normal, ray) > 0.0 ? -1.0 : 1.0;
  float facing = dot(normal, to_sun);
  float passed = wing * flying * (0.25 + abs(facing)) * (0.3 + 0.16 * phase(dot(ray, to_sun), 0.55));
  float glint = pow(saturate(dot(normal, normalize(to_sun - ray))) + 1e-3, 30.0) * (0.2 + 2.5 * wing * flying);
  float rim = square(square(1.0 + dot(normal, ray))) * saturate(dot(ray, to_sun));
  light = sun * mix(0.35, 1.0, sunlit) * (colour_and_across.rgb * (saturate(facing) + passed + rim + 0.05) + glint) +
          colour_and_across.rgb * (ambient + 0.35 * horizon) * (0.9 + 0.4 * normal.y);
  on_wing = vec3(normal_and_out.w, colour_and_across.w * mix(1.5, 6.0, hind), wing * (1.0 - 0.5 * hind));
  gl_Position = clip_from_world * vec4(place, 1.0);
}
