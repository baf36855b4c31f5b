// Flexes the wing and turns the control surfaces.
layout(location = 0) in vec4 position_and_flex;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 colour_and_gloss;
layout(location = 3) in vec4 hinge_and_part;
layout(location = 4) in vec4 regions;

uniform mat4 clip_from_body;
uniform vec4 controls;  // aileron, elevator, rudder, flex

centroid out vec3 body_place;
centroid out vec3 body_normal;
centroid out vec4 material;
out vec3 plain_normal;
out vec2 painted;

vec2 turn(vec2 v, float angle) { return cos(angle) * v + sin(angle) * vec2(-v.y, v.x); }

void main() {
  // Parts are numbered as in mesh.hpp. A positive angle raises a trailing edge, or swings it to port.
  int part = int(hinge_and_part.w);
  float angle = part == 1 ? -controls.x : part == 2 ? controls.x : part == 3 ? controls.y : 0.0;
  float swing = part == 4 ? -controls.z : 0.0;
  vec3 arm = position_and_flex.xyz - hinge_and_part.xyz;
  body_normal = normal.xyz;
  arm.yz = turn(arm.yz, angle);
  arm.xz = turn(arm.xz, swing);
  body_normal.yz = turn(body_normal.yz, angle);
  body_normal.xz = turn(body_normal.xz, swing);

  body_place = hinge_and_part.xyz + arm;
  float rise = controls.w * position_and_flex.w;
  body_place.y += rise;
  body_normal.x -= body_normal.y * 2.0 * rise * body_place.x / (body_place.x * body_place.x + 1e-3);

  plain_normal = body_normal;
  material = colour_and_gloss;
  painted = regions.xy;
  gl_Position = clip_from_body * vec4(body_place, 1.0);
}
