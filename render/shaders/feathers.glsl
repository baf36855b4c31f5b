// Feathers: soft where they are pale, with a steel-blue sheen where they are dark.
#include "hall_air.glsl"

uniform vec3 fill_light;

float lobe(vec3 normal, vec3 to_eye, vec3 to_light, float sharpness) {
  return pow(saturate(dot(normal, normalize(to_eye + to_light))) + 1e-3, sharpness) * saturate(4.0 * dot(normal, to_light));
}

// `material` is albedo and gloss: 1 for the sheen, 2 for an eye or a beak. `thin` is 1 on a single feather.
vec3 feather_light(vec3 place, vec3 normal, vec4 material, float thin) {
  vec3 to_eye = normalize(eye - place);
  float horn = saturate(material.a - 1.0);
  normal *= dot(normal, to_eye) < 0.0 && thin > 0.0 ? -1.0 : 1.0;

  float outdoors = max(1.0 - built, saturate((place.z - window.w) / wall));
  vec3 way = vec3(clamp(place.x, -0.6 * window.x, 0.6 * window.x), clamp(place.y + 1.0, window.y + 1.0, window.z), window.w + 1.5) - place;
  vec3 to_window = normalize(way);
  float glass = 2.0 * window.x * (window.z - window.y);
  float form = to_window.z * glass / (PI * dot(way, way) + glass);
  vec3 to_fill = normalize(to_eye + vec3(0.0, 0.6, 0.0));
  vec3 indirect = indirect_light(place, normal, form * saturate(0.15 + dot(normal, to_window)), outdoors) +
                  fill_light * saturate(0.5 + 0.6 * dot(normal, to_fill));

  vec3 sunlight = sun * sunlight_at(place + to_sun * 0.09, outdoors);
  float facing = dot(normal, to_sun);
  vec3 light = material.rgb * (sunlight * saturate(0.85 * facing + 0.15) + indirect);
  // The sun shines through a single feather, and catches the down along an outline.
  float rim = square(square(1.0 - abs(dot(normal, to_eye)))) * saturate(0.6 - dot(to_eye, to_sun)) * (1.0 - horn);
  light += sunlight * (thin * saturate(-facing) * (vec3(0.075, 0.052, 0.036) + 0.4 * material.rgb) +
                       rim * (1.0 - thin) * (0.06 + 0.4 * material.rgb));

  float sharpness = mix(14.0, 60.0, horn);
  vec3 shine = sunlight * lobe(normal, to_eye, to_sun, sharpness) +
               (3.0 * form + outdoors) * ambient * lobe(normal, to_eye, to_window, 0.5 * sharpness) +
               (2.5 * fill_light + 0.08 * sunlight + indirect) * lobe(normal, to_eye, to_fill, 0.4 * sharpness);
  return light + mix(vec3(0.022, 0.046, 0.125) * material.a, vec3(0.35), horn) * shine;
}
