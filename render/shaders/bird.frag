// Combs the light of a bird's vertices into barbs.
centroid in vec3 light;
centroid in vec3 dust;
in vec3 plumage;  // where on the feathers, and how much they show
out vec4 result;

uniform sampler2D mottling;
uniform sampler2D set;
uniform float pixel_angle;

void main() {
  float depth = 1.0 / gl_FragCoord.w;
  // The set's distances are kept to three figures.
  if (depth > 1.002 * texelFetch(set, ivec2(gl_FragCoord.xy), 0).a) discard;
  float barbs = textureLod(mottling, plumage.xy * vec2(17.0, 3.0), log2(depth * pixel_angle * 7000.0)).a;
  result = vec4(max(light * (1.0 + plumage.z * (barbs - 0.5)) + dust, 0.0), depth);
}
