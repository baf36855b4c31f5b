#include "render/passes/regions.hpp"

#include <cmath>
#include <utility>

#include "sim/core/error.hpp"

namespace wingline {
namespace {

constexpr int kColumns = 20;
constexpr int kRows = 45;
// As in land.glsl and ground.frag.
constexpr double kRangeTop = 0.075;
constexpr double kCoarsestCrust = 1.4;  // m of ground to a pixel

/// Errs toward too many features, which costs time but never shows.
unsigned features_of(const Eigen::AlignedBox2d& block, const Site& site, const View& view,
                     const Eigen::Matrix3d& world_from_screen) {
  const double range_distance = 1.7 * site.pan_radius + 12 * view.eye.y();
  const double foot = -view.eye.y() / range_distance;
  Eigen::AlignedBox2d ground;
  double lowest = 1e9;
  double highest = -1e9;
  for (int i = 0; i < 4; ++i) {
    const auto corner = block.corner(static_cast<Eigen::AlignedBox2d::CornerType>(i));
    const Vec3 ray = (world_from_screen * corner.homogeneous()).normalized();
    const double slope = ray.y() / (std::hypot(ray.x(), ray.z()) + 1e-6);
    lowest = std::min(lowest, slope);
    highest = std::max(highest, slope);
    const Vec3 met = view.eye + ray * (view.eye.y() / std::max(-ray.y(), -foot / 2));
    ground.extend(Eigen::Vector2d(met.x(), met.z()));
  }
  const double margin = 4 * view.pixel_angle + 1e-3;
  unsigned features = 0;
  if (lowest < foot + kRangeTop + margin && highest > foot - margin) features |= kRange;
  if (lowest >= margin) return features;

  features |= kGround;
  const double steepest = std::max(-lowest, 1e-6) / std::hypot(1.0, lowest);
  const double width = view.eye.y() / steepest * view.pixel_angle;
  if (std::max(width, width / steepest / 3.5) < 1.1 * kCoarsestCrust) features |= kCrust;
  const Eigen::Vector2d reach =
      Eigen::Vector2d(site.runway_length / 2, site.runway_width / 2)
          .cwiseMax(Eigen::Vector2d(std::abs(site.hangar.x()) + site.hangar_size.x(),
                                    std::abs(site.hangar.z()) + site.hangar_size.z()));
  if (ground.intersects({-reach, reach})) features |= kPaved;
  return features;
}

}  // namespace

Regions find_regions(const Site& site, const Moment& now, const View& view) {
  const Eigen::Matrix3d world_from_screen = view.screen_from_world.inverse();
  const Eigen::Array2d count(kColumns, kRows);
  const Eigen::Array2d overlap = 4 / Eigen::Array2d(view.size.width, view.size.height);
  Regions regions;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const Eigen::Array2d low = Eigen::Array2d(column, row) / count;
      const Eigen::Array2d high = Eigen::Array2d(column + 1, row + 1) / count;
      unsigned features =
          features_of({(2 * low - 1 - overlap).matrix(), (2 * high - 1 + overlap).matrix()}, site,
                      view, world_from_screen);
      if ((features & kGround) != 0 && now.sky.flood > 0) features |= kFlood;
      if (now.sky.rainbow > 0) features |= kBow;
      const Eigen::Vector4f block =
          Eigen::Vector4d(low.x(), low.y(), high.x(), high.y()).cast<float>();
      std::vector<Eigen::Vector4f>& blocks = regions[features];
      if (!blocks.empty() && blocks.back()[2] == block[0] && blocks.back()[1] == block[1]) {
        blocks.back()[2] = block[2];
      } else {
        blocks.push_back(block);
      }
    }
  }
  return regions;
}

RegionProgram::RegionProgram(std::string fragment, unsigned heeded)
    : fragment_(std::move(fragment)), heeded_(heeded) {}

void RegionProgram::fill(const Regions& regions,
                         const std::function<void(gl::Program&)>& describe) {
  for (const auto& [all_features, blocks] : regions) {
    const unsigned features = all_features & heeded_;
    describe(
        programs_
            .try_emplace(features, fragment_, "region.vert", text("#define FEATURES ", features))
            .first->second);
    quads_.draw({blocks.front().data(), 4 * blocks.size()});
  }
}

}  // namespace wingline
