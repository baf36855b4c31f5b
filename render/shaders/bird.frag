// Feathers: soft where they are pale, with a steel-blue sheen where they are dark.
#include "hall_air.glsl"

centroid in vec3 place;
centroid in vec3 world_normal;
centroid in vec4 material;
in vec3 plumage;
out vec4 result;

uniform vec3 fill_light;

float lobe(vec3 normal, vec3 to_eye, vec3 to_light, float sharpness) {
  return pow(saturate(dot(normal, normalize(to_eye + to_light))) + 1e-3, sharpness) * saturate(4.0 * dot(normal, to_light));
}

void main() {
  float range = distance(place, eye);
  vec3 to_eye = (eye - place) / range;
  vec3 normal = normalize(world_normal + 1e-6) * (gl_FrontFacing ? 1.0 : -1.0);
  normal *= sign(dot(normal, to_eye) + 0.3);
  float thin = saturate(plumage.z);
  float horn = saturate(material.a - 1.0);
  vec4 barbs = textureLod(mottling, plumage.xy * vec2(17.0, 3.5), log2(range * pixel_angle * 7000.0));
  float streak = mix(0.55 + 0.9 * barbs.a, 1.0, horn);
  normal = normalize(normal + (1.0 - horn) * 0.5 * vec3(barbs.a - 0.5, barbs.r - 0.5, barbs.g - 0.5));

  float outdoors = max(1.0 - built, saturate((place.z - window.w) / wall));
  vec3 way = vec3(clamp(place.x, -0.6 * window.x, 0.6 * window.x), clamp(place.y + 1.0, window.y + 1.0, window.z), window.w + 1.5) - place;
  vec3 to_window = normalize(way);
  float glass = 2.0 * window.x * (window.z - window.y);
  float form = to_window.z * glass / (PI * dot(way, way) + glass);
  vec3 indirect = indirect_light(place, normal, form * saturate(0.15 + dot(normal, to_window)), outdoors);
  vec3 to_fill = normalize(to_eye + vec3(0.0, 0.6, 0.0));
  indirect += fill_light * saturate(0.5 + 0.6 * dot(normal, to_fill));

  vec3 sunlight = sun * sunlight_at(place + to_sun * 0.07, outdoors, 0.0006);
  float facing = dot(normal, to_sun);
  vec3 light = material.rgb * streak * (sunlight * saturate(0.85 * facing + 0.15) + indirect);
  // The sun shines through a single feather, and catches the down along an outline.
  float rim = pow(1.0 - saturate(dot(normal, to_eye)), 4.0) * saturate(0.6 - dot(to_eye, to_sun)) * (1.0 - horn);
  light += sunlight * streak * (thin * saturate(-facing) * (vec3(0.075, 0.052, 0.036) + 0.4 * material.rgb) +
                                rim * (1.0 - thin) * (0.08 + 0.4 * material.rgb));

  float sharpness = mix(11.0, 160.0, horn);
  vec3 shine = sunlight * lobe(normal, to_eye, to_sun, sharpness) +
               (3.0 * form + outdoors) * ambient * lobe(normal, to_eye, to_window, 0.5 * sharpness) +
               2.5 * fill_light * lobe(normal, to_eye, to_fill, sharpness);
  light += mix(vec3(0.022, 0.06, 0.2) * (material.a * streak * streak), vec3(0.9), horn) * shine;
  result = vec4(through_dust(light, -to_eye, range), 1.0 / gl_FragCoord.w);
}
