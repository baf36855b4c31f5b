// Stone, marble and oak. Finishes are numbered as in mesh.hpp.
#include "hall_air.glsl"

in vec3 place;
in vec4 normal_and_seen;
in vec3 indirect;
flat in vec4 material;
flat in vec2 finish_and_outdoors;
out vec4 result;

void main() {
  vec3 normal = normalize(normal_and_seen.xyz);
  float range = distance(place, eye);
  vec3 ray = (place - eye) / range;
  int finish = int(finish_and_outdoors.x);
  bool paving = finish == 2;
  vec2 p = abs(normal_and_seen.y) > 0.95 ? place.xz : vec2(place.x + place.z, place.y);
  float pixel = range * pixel_angle / sqrt(max(abs(dot(ray, normal)), 0.02));

  // Walls are laid in courses, and the floor in squares set corner to corner.
  vec2 size = paving ? vec2(0.85) : vec2(1.0, 0.46);
  vec2 laid = paving ? 0.707107 * vec2(p.x + p.y, p.x - p.y) / size : p / size;
  laid.x += paving ? 0.0 : 0.5 * floor(laid.y);
  vec2 block = finish == 1 || paving ? floor(laid) : vec2(0.0);
  float own = fract(dot(block, vec2(0.618, 0.377)) + 0.137 * block.x * block.y + 0.5);
  vec2 to_joint = (0.5 - abs(fract(laid) - 0.5)) * size;
  float joint = finish == 1 || paving ? saturate((0.006 - min(to_joint.x, to_joint.y)) / pixel + 0.8) * 0.012 / (0.012 + pixel) : 0.0;

  vec2 grained = finish == 4 ? p * vec2(5.0, 0.5) : p;
  vec4 broad = textureLod(mottling, grained / 4.7 + own * vec2(0.31, 0.73), log2(pixel * 110.0));
  vec4 fine = textureLod(mottling, grained / 0.33, log2(pixel * 1550.0));
  vec3 albedo = material.rgb * (0.32 + 0.8 * broad.r + 0.22 * broad.a + 0.34 * fine.a) * (0.86 + 0.28 * own);
  albedo *= 1.0 + (own - 0.5) * vec3(0.06, 0.0, -0.08);
  albedo *= 1.0 - (finish == 3 || paving ? 0.4 : 0.08) * broad.b;
  vec2 swing = clamp(min(to_joint.x, to_joint.y) / vec2(pixel), 0.0, 1.0);
  albedo *= paving ? mix(vec3(0.72, 0.71, 0.72), fract(0.5 * (block.x + block.y)) > 0.25 ? vec3(0.44, 0.42, 0.44) : vec3(1.0), swing.x) : vec3(1.0);
  albedo *= 1.0 - 0.6 * joint;

  // Low sun picks out the grain.
  float facing = dot(normal, to_sun);
  facing = saturate(facing + (1.0 - material.a) * 0.55 * (fine.a + fine.r - 1.0) * saturate(8.0 * facing));
  float sunlit = sunlight_at(place + normal * 0.012, finish_and_outdoors.y, 0.0011);
  vec3 light = albedo * (sun * (sunlit * facing) + indirect);

  // Polish mirrors the window, more blurred the further off it is.
  vec3 bounced = reflect(ray, normal);
  float blur = 0.1 + 0.07 * (window.w - place.z);
  float mirrored = saturate(0.5 + 0.3 * within_window(on_glass(place, bounced)) / blur) * saturate(10.0 * bounced.z);
  float polish = material.a * fresnel(-dot(ray, normal), 0.04) * (0.2 + 1.2 * broad.r) * (1.0 - joint);
  light += polish * (horizon * (0.9 * mirrored * mirrored * normal_and_seen.w) + indirect * 0.5);
  result = vec4(through_dust(light, ray, range), 1.0 / gl_FragCoord.w);
}
