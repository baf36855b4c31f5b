#include "render/passes/land.hpp"

#include "render/surfaces/terrain.hpp"

namespace wingline {

Land::Land(const Site& site, const Quality& quality)
    : site_(site),
      crust_(gl::upload(site.country ? farmland(std::min(3 * quality.ground_texels, 4096))
                                     : salt_crust(quality.ground_texels),
                        GL_RGBA8, gl::Tiling::kAllWithMipmaps)),
      mottling_(gl::upload(mottling(quality.ground_texels), GL_RGBA8, gl::Tiling::kAllWithMipmaps)),
      mountains_(gl::upload(mountain_ring(std::min(6 * quality.ground_texels, 8192)), GL_RGBA16F,
                            gl::Tiling::kAcross)) {}

void Land::describe(gl::Program& program) const {
  program.set("crust", crust_)
      .set("mottling", mottling_)
      .set("mountains", mountains_)
      .set("ground_texels", static_cast<double>(mottling_.size.width))
      .set("field_texels", static_cast<double>(crust_.size.width))
      .set("verdure", site_.country ? 1.0 : 0.0)
      .set("pan_radius", site_.pan_radius)
      .set("runway", Eigen::Vector2d(site_.runway_length / 2, site_.runway_width / 2))
      .set("hangar", site_.hangar)
      .set("hangar_size", site_.hangar_size)
      .set("deck_radius", site_.country ? 1e-3 : site_.deck_half_extent);
}

}  // namespace wingline
