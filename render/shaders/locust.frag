// Draws a wing's veins and spots, into some of the pixel's samples.
centroid in vec3 light;
in vec3 on_wing;
out vec4 result;

uniform sampler2D set;
uniform int samples;

void main() {
  float depth = 1.0 / gl_FragCoord.w;
  float across_pixel = fwidth(on_wing.y);  // before the discard, after which it is undefined
  if (depth > 1.002 * texelFetch(set, ivec2(gl_FragCoord.xy), 0).a) discard;
  float veins = smoothstep(0.3, 0.5, abs(fract(on_wing.y) - 0.5)) * clamp(1.5 - 3.0 * across_pixel, 0.0, 1.0);
  float spots = smoothstep(0.2, 0.8, sin(on_wing.x * 31.0 + 3.0 * on_wing.y) * sin(on_wing.y * 7.0)) * step(0.75, on_wing.z);
  result = vec4(max(light, 0.0) * (1.0 - on_wing.z * (0.5 * veins + 0.45 * spots)), depth);
  gl_SampleMask[0] = samples;
}
