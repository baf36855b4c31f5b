// Paint, glass and metal under the sun, the sky, the bright pan and the discharge.
#include "scene.glsl"

centroid in vec3 body_place;
centroid in vec3 body_normal;
centroid in vec4 material;
in vec3 plain_normal;  // not at the centroid, which would spoil its derivatives
in vec2 painted;
out vec4 result;

uniform mat3 world_from_body;
uniform vec3 origin;
uniform vec3 seen_from;  // the eye, or its mirror image, from `origin`
uniform float handedness;  // -1 in a mirror, where the other side of each triangle is its front
uniform mat4 sun_from_body;
uniform float sun_share;  // of the depth map that is in use, along each side
uniform sampler2DShadow sun_depth;
uniform sampler2D probes;
uniform int probe;
uniform vec3 fill_light;
uniform float verdure;

const vec3 ACCENT = vec3(0.85, 0.11, 0.015);  // the orange that sailplanes wear to be seen

float inside(float value) { return saturate(0.5 + value / (fwidth(value) + 1e-5)); }

// A highlight with the GGX distribution (Walter 2007).
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
  float cosine = saturate(dot(normal, normalize(to_eye + to_light)));
  float a2 = roughness * roughness;
  return 0.012 * a2 / square(cosine * cosine * (a2 - 1.0) + 1.0);
}

void main() {
  vec4 veil = texelFetch(probes, ivec2(probe, 0), 0);
  vec4 light = texelFetch(probes, ivec2(probe, 1), 0);
  vec3 offset = world_from_body * body_place;
  vec3 to_eye = normalize(seen_from - offset);
  vec3 normal = normalize(world_from_body * body_normal) * (gl_FrontFacing ? handedness : -handedness);
  // Where it turns far within one pixel, as on a leading edge, lean it toward the mean of what the
  // pixel sees. A rim of light thinner than a pixel would only break into dashes.
  float unresolved = min(length(fwidth(plain_normal)), 2.0);
  normal = normalize(normal + to_eye * (1.6 * unresolved));

  float glass = inside(painted.y);
  vec3 albedo = mix(material.rgb, ACCENT, inside(painted.x));
  albedo = mix(albedo, mix(vec3(0.05), vec3(0.01, 0.018, 0.026), inside(painted.y - 0.02)), glass);

  vec3 from_sun = (sun_from_body * vec4(body_place, 1.0)).xyz +
                  mat3(sun_from_body) * (normal * world_from_body) * (0.004 / sun_share) / length(sun_from_body[0].xyz);
  float sunlit = light.a * textureLod(sun_depth, (from_sun * 0.5 + vec3(0.5, 0.5, 0.499)) * vec3(sun_share, sun_share, 1.0), 0.0);
  float facing = saturate(dot(normal, to_sun));

  // The pan throws back much of what falls on it.
  vec3 below = (sun * (to_sun.y * light.a) + light.rgb) * mix(0.5, 0.3, flood) * mix(vec3(1.0), vec3(0.42, 0.48, 0.36), verdure);
  vec4 discharge = flash_at(origin);
  vec3 diffuse = sun * (sunlit * facing) + mix(below, 1.25 * light.rgb, 0.5 + 0.5 * normal.y) +
                 flash * (discharge.w * saturate(0.25 + 0.75 * dot(normal, discharge.xyz)));

  diffuse += fill_light * pow(saturate(0.5 + 0.5 * dot(normal, normalize(0.6 * to_sun + vec3(0.0, 0.25, 0.0) + to_eye))), 2.5);

  vec3 bounced = reflect(-to_eye, normal);
  vec3 surroundings = mix(below, sky_gradient(bounced), smoothstep(-0.06, 0.02, bounced.y));
  float mirror = material.a * fresnel(dot(normal, to_eye), mix(0.04, 0.13, glass)) * 0.8;
  float roughness = mix(0.45, 0.07, material.a) + min(0.5 * unresolved, 0.5);
  vec3 shine = sun * (sunlit * facing * highlight(normal, to_eye, to_sun, roughness)) +
               flash * (discharge.w * highlight(normal, to_eye, discharge.xyz, 0.2));
  vec3 colour = mix(albedo * diffuse, surroundings, mirror) + shine;
  result = vec4(veil.rgb + veil.a * colour, 1.0);
}
