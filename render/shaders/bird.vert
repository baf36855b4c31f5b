// Folds the wing, bends it at the wrist and the shoulder, and turns the head. The joints' places are
// those of the mesh.
#include "feathers.glsl"

layout(location = 0) in vec4 spread_and_share;
layout(location = 1) in vec4 normal_and_part;
layout(location = 2) in vec4 colour_and_gloss;
layout(location = 3) in vec4 folded_and_thin;
layout(location = 4) in vec4 folded_normal;

uniform mat4 clip_from_world;
uniform mat3 world_from_body;
uniform vec3 origin;
uniform vec4 joints;  // shoulder, wrist, twist, folded
uniform float standing;
uniform float glance;

centroid out vec3 light;
centroid out vec3 dust;
out vec3 plumage;

vec2 turn(vec2 v, float angle) { return cos(angle) * v + sin(angle) * vec2(-v.y, v.x); }

void main() {
  // Parts are numbered as in mesh.hpp.
  bool wing = normal_and_part.w == 6.0;
  float share = spread_and_share.w;
  float fold = wing ? joints.w : standing;
  vec3 p = mix(spread_and_share.xyz, folded_and_thin.xyz, fold);
  vec3 n = mix(normal_and_part.xyz, folded_normal.xyz, fold);
  if (wing) {
    float side = sign(spread_and_share.x);
    vec3 shoulder = vec3(side * 0.011, 0.008, 0.016);
    vec3 wrist = shoulder + vec3(side * 0.041 * (1.0 - fold), 0.0, 0.01);
    float twist = -joints.z * abs(p.x) / 0.1;
    p.yz = wrist.yz + turn(p.yz - wrist.yz, twist);
    p.xy = wrist.xy + turn(p.xy - wrist.xy, side * joints.y * share);
    p.xy = shoulder.xy + turn(p.xy - shoulder.xy, side * joints.x);
    n.yz = turn(n.yz, twist);
    n.xy = turn(n.xy, side * (joints.x + joints.y * share));
  } else if (normal_and_part.w == 5.0) {
    const vec3 NECK = vec3(0.0, 0.006, 0.027);
    float nod = 0.42 * standing * share;
    p -= NECK;
    p.yz = turn(p.yz, nod);
    n.yz = turn(n.yz, nod);
    p.xz = turn(p.xz, glance * share);
    n.xz = turn(n.xz, glance * share);
    p += NECK;
  }
  vec3 place = origin + world_from_body * p;
  gl_Position = clip_from_world * vec4(place, 1.0);
#ifdef LIT
  vec2 seen_at = 0.5 + 0.5 * gl_Position.xy / max(gl_Position.w, 0.01);
  light = feather_light(place, normalize(world_from_body * n + 1e-6), colour_and_gloss, saturate(folded_and_thin.w));
  dust = through_dust(vec3(0.0), normalize(place - eye), distance(place, eye), seen_at);
  plumage = vec3(spread_and_share.x + spread_and_share.y, spread_and_share.z, colour_and_gloss.a > 1.0 ? 0.0 : 0.7 + 1.5 * colour_and_gloss.a);
#endif
}
