// The sun and the dust, for whatever is drawn in the hall.
#include "hall.glsl"

uniform sampler2DShadow shadows;
uniform sampler2D shafts;
uniform vec2 per_picture;

// The share of the sun that reaches a place. `soft` is the shadow's blur, in texture coordinates.
float sunlight_at(vec3 place, float outdoors, float soft) {
  vec3 p = beam_place(place);
  vec3 aside = vec3(soft, 0.6 * soft, -soft);
  float open = textureLod(shadows, p + vec3(aside.xy, 0.0), 0.0) + textureLod(shadows, p - vec3(aside.xy, 0.0), 0.0) +
               textureLod(shadows, p + vec3(aside.zy, 0.0), 0.0) + textureLod(shadows, p - vec3(aside.zy, 0.0), 0.0);
  return mix(0.25 * open * beam_at(place), 1.0, outdoors);
}

// Light from `range` along a ray, as it arrives through the dust.
vec3 through_dust(vec3 light, vec3 ray, float range) {
  vec2 span = beam_span(ray);
  vec4 quarters = textureLod(shafts, gl_FragCoord.xy * per_picture, 0.0);
  float reached = 4.0 * (range - span.x) / (span.y - span.x);
  float lit = dot(quarters, clamp(reached - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0));
  float dust = built * haze;
  float veil = dust * min(range, hall_size.z);
  float scattered = 0.55 + 0.3 * phase(dot(ray, to_sun), 0.45);
  return (light + 0.5 * room_light() * veil) / (1.0 + veil) + sun * (dust * lit * scattered);
}
