// The sky, a line of trees and the meadow, seen through the old glass if that is in the way.
#include "hall_air.glsl"

in vec2 uv;
out vec4 result;

void main() {
  vec3 ray = view_ray(uv);
  float level = length(ray.xz) + 1e-4;
  float rise = ray.y / level;
  vec2 bearing = ray.xz / level;
  vec3 light = sky_gradient(ray);
  vec4 clouds = textureLod(mottling, (ray.xz / (abs(ray.y) + 0.22) + vec2(0.01 * time, 0.0)) * 0.11, 0.5);
  light = mix(light, 0.3 * sun + 0.55 * horizon, 0.6 * smoothstep(0.48, 0.75, 0.8 * clouds.r + 0.2 * clouds.g));
  light += sun * 40.0 * smoothstep(0.99993, 0.99999, dot(ray, to_sun));

  vec3 daylight = sun * (0.25 + to_sun.y) + ambient;
  vec4 crowns = textureLod(mottling, bearing * 0.9 + rise * vec2(0.5, 0.7), 0.0);
  for (int row = 0; row < 2; ++row) {
    float far = row == 0 ? 600.0 : 230.0;
    float top = ((row == 0 ? 34.0 * clouds.r : 52.0 * (crowns.r - 0.24) + 3.0 * crowns.a) - eye.y) / far;
    vec3 leaves = mix(vec3(0.035, 0.06, 0.02) * daylight * (0.4 + 1.2 * crowns.a), horizon, row == 0 ? 0.55 : 0.24);
    light = mix(light, leaves, saturate((top - rise) / (1.5 * pixel_angle)));
  }
  float reach = eye.y / max(-rise, 1e-4);
  vec2 ground = eye.xz + bearing * reach;
  vec4 grass = textureLod(mottling, ground / 60.0, log2(reach * pixel_angle * 8.0 / sqrt(max(-ray.y, 1e-3))));
  vec3 meadow = mix(vec3(0.07, 0.12, 0.025), vec3(0.2, 0.19, 0.06), grass.r) * (0.6 + 0.8 * grass.a) * daylight;
  light = mix(light, mix(meadow, horizon, min(reach / 900.0, 0.3)), saturate((-eye.y / 230.0 - rise) / pixel_angle));

  // Dirt glows in the sun, and gathers toward the bars. The broken pane keeps a fringe of shards.
  vec2 p = on_glass(eye, ray);
  vec2 grid = pane_at(p);
  vec2 off = (0.5 - abs(fract(grid) - 0.5)) * pane.xy;
  vec4 grime = textureLod(mottling, p * vec2(0.3, 0.12), 0.0);
  vec2 teeth = abs(fract(p.yx * vec2(2.9, 4.3)) - 0.3) * abs(fract(p.yx * 1.7) - 0.5);
  float hole = float(floor(grid) == broken) * saturate(min(off.x - 0.3 * teeth.x, off.y - 0.55 * teeth.y) / 0.004 - 7.0);
  float cell = p.y > window.z ? 0.6 : min(clearness(floor(grid)), 0.7);
  float dirt = (1.0 - cell) * (0.35 + 1.3 * grime.r) + 0.25 * saturate(1.0 - 9.0 * min(off.x, off.y)) * step(p.y, window.z);
  bool indoors = all(lessThan(abs(eye), hall_size * vec3(0.5, 1.0, 0.5)));
  dirt *= (1.0 - hole) * (indoors ? built : 0.0);
  vec3 glow = vec3(0.8, 0.78, 0.6) * (0.45 * ambient + sun * saturate(to_sun.z) * (0.1 + 0.035 * phase(dot(ray, to_sun), 0.6)));
  light = mix(light, glow, saturate(1.25 * dirt));

  float range = indoors ? (window.w - eye.z) / max(ray.z, 0.02) : 0.0;
  result = vec4(through_dust(light, ray, range), dirt > 0.0 ? range * ray.z + 1e-3 : 200.0);
}
