// The place: its textures, its measures, and the haze and mountains around it.
#include "scene.glsl"

uniform sampler2D crust;  // the salt's, or in the country its fields
uniform sampler2D mottling;
uniform sampler2D mountains;
uniform float ground_texels;
uniform float field_texels;
uniform float verdure;  // 1 in the country
uniform float pan_radius;
uniform vec2 runway;  // half its length and width
uniform vec3 hangar;
uniform vec3 hangar_size;
uniform float deck_radius;

// The mountains are a backdrop, always this far away.
float range_distance() { return 1.7 * pan_radius + 12.0 * eye.y; }

// How much of the sky's light the storm leaves to a place below it.
float skylight_at(vec2 place) {
  float cover = 1.0 - smoothstep(0.35 * deck_radius, 1.3 * deck_radius, distance(place, deck_centre.xz));
  return 1.0 - cover * (0.3 + 0.4 * overcast);
}

// The haze along a ray: the light that it adds, and the share that it lets through.
vec4 haze_along(vec3 origin, vec3 ray, float range) {
  const float SCALE_HEIGHT = 2200.0;
  vec3 middle = origin + ray * (0.5 * range);
  float through = exp(-haze * range * exp(-max(middle.y, 0.0) / SCALE_HEIGHT));
  vec3 glow = sky_gradient(normalize(vec3(ray.x, 0.5 * abs(ray.y) + 0.015, ray.z)));
  glow = mix(glow, zenith, 0.5 * overcast);
  return vec4(glow * (square(skylight_at(middle.xz)) * (1.0 - through)), through);
}

// The mountains where a ray meets them: their colour, and their coverage of the pixel.
// `rise` is the ray's slope above their foot.
vec4 mountains_at(vec3 ray, float rise, float blur) {
  const float TOP = 0.075;  // the slope at the top of the texture
  vec4 rock = textureLod(mountains, vec2(atan(ray.x, -ray.z) / (2.0 * PI), rise / TOP), 0.0);
  vec3 normal = vec3(rock.x, sqrt(max(1.0 - dot(rock.xy, rock.xy), 0.0)), rock.y);
  vec3 albedo = mix(vec3(0.36, 0.28, 0.2), vec3(0.2, 0.15, 0.125), saturate(3.0 * (1.0 - normal.y) + 9.0 * rise));
  albedo *= mix(vec3(1.0), vec3(0.32, 0.55, 0.32), verdure);
  vec3 lit = albedo * (sun * saturate(dot(normal, to_sun)) + ambient * (0.5 + 0.5 * normal.y));
  float through = exp(-haze * pan_radius * (1.0 + 3.0 * rock.z) * (1.0 - 5.0 * min(rise, TOP)));
  vec3 air = mix(sky_gradient(normalize(vec3(ray.x, 0.03, ray.z))), zenith, 0.22 + 0.5 * overcast);
  return vec4(mix(air, lit, through), saturate(0.5 + min(rock.w, 1.0 - rise / TOP) * TOP / blur));
}
