// The farm: its measures, its shadows, its crop and its air.
#include "scene.glsl"

uniform vec4 farm;  // half its width and length, and the size of the grid of patches
uniform float crop_height;
uniform vec3 wind;
uniform float plant_reach;  // m from the eye, within which each plant is drawn
uniform sampler2D mottling;
uniform sampler2D stripped;
uniform sampler2D shade;
uniform sampler2D swarm_shadow;
uniform mat4 shadow_from_world;
uniform mat4 clip_from_world;

const float ROW_PITCH = 0.75;
const vec3 LEAF = vec3(0.085, 0.165, 0.036);
const vec3 STRAW = vec3(0.38, 0.32, 0.16);
const vec3 SOIL = vec3(0.22, 0.16, 0.1);

// From -1 to 1 over the map of what trees and buildings shade.
vec2 shade_place(vec3 place) { return (place.xz - to_sun.xz * (place.y / to_sun.y)) / (farm.xy + 110.0); }

float sunlight_at(vec3 place) {
  vec2 p = shade_place(place);
  float open = max(textureLod(shade, 0.5 + 0.5 * p, 0.0).r, step(0.99, max(abs(p.x), abs(p.y))));
  return open / square(1.0 + textureLod(swarm_shadow, (shadow_from_world * vec4(place, 1.0)).xy, 0.0).r);
}

float stripped_at(vec2 place) { return textureLod(stripped, (place + farm.xy) / farm.zw, 0.0).r; }

// A leaf passes on much of the sun behind it, yellowed.
vec3 leaf_glow(vec3 ray) { return vec3(1.25, 1.1, 0.4) * (0.1 * phase(dot(ray, to_sun), 0.5)); }

// The haze along a ray: the light that it adds, and the share that it lets through.
vec4 haze_along(vec3 ray, float range) {
  float through = 1.0 / square(1.0 + 0.5 * haze * range);
  return vec4((horizon * 0.9 + sun * (0.036 * phase(dot(ray, to_sun), 0.62))) * (1.0 - through), through);
}

vec3 through_haze(vec3 light, vec3 place) {
  float range = distance(place, eye);
  vec4 mist = haze_along((place - eye) / range, range);
  return light * mist.a + mist.rgb;
}
