// The sun and the dust, for whatever is drawn in the hall.
#include "hall.glsl"

uniform sampler2DShadow shadows;
uniform sampler2D shafts;
uniform vec2 per_picture;

// The share of the sun that reaches a place.
float sunlight_at(vec3 place, float outdoors) {
  const vec3 ASIDE = vec3(0.0007, 0.00025, 0.0);
  vec3 p = beam_place(place);
  float open = textureLod(shadows, p + ASIDE, 0.0) + textureLod(shadows, p - ASIDE, 0.0);
  return mix(0.5 * open * beam_at(place), 1.0, outdoors);
}

// Light from `range` along a ray, as it arrives through the dust at a place in the picture.
vec3 through_dust(vec3 light, vec3 ray, float range, vec2 seen_at) {
  vec2 span = beam_span(ray);
  vec4 quarters = textureLod(shafts, seen_at, 0.0);
  float reached = 4.0 * (range - span.x) / (span.y - span.x);
  float lit = dot(quarters, clamp(reached - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0));
  float dust = built * haze;
  float veil = dust * min(range, hall_size.z);
  float scattered = 1.25 + 0.3 * phase(dot(ray, to_sun), 0.4);
  return (light + 0.5 * room_light() * veil) / (1.0 + veil) + sun * (dust * lit * scattered);
}
