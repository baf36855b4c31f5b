#include "render/mesh/farm.hpp"

#include <cmath>

#include "render/mesh/masonry.hpp"
#include "sim/core/random.hpp"

namespace wingline {
namespace {

constexpr std::uint32_t kTrees = 40;  // among the texture stream's owners

Vec3 yard_of(const Farm& farm) { return {0.1 * farm.width, 0, -farm.length / 2 - 24}; }

/// Its ridge lies east-west.
void add_shed(Mesh& mesh, const Vec3& foot, const Vec3& size, const Rgb& walls, const Rgb& roof) {
  const Vec3 half(size.x() / 2, 0, size.z() / 2);
  const Vec3 eaves = foot + Vec3::UnitY() * size.y();
  const double rise = 0.42 * size.z();
  add_block(mesh, foot - half, eaves + half, material(walls, Finish::kStone));
  for (const double side : {-1.0, 1.0}) {
    const Vec3 slope = 1.12 * Vec3(0, rise, -side * half.z());
    add_face(mesh, eaves + Vec3(-side * (half.x() + 0.5), rise, 0) - slope,
             Vec3::UnitX() * (side * (size.x() + 1)), slope, material(roof, Finish::kStone), 50);
    mesh.add_sheet(1, 1, [&](double u, double v) {
      Vertex vertex = material(walls, Finish::kStone);
      vertex.position =
          eaves + Vec3(side * half.x(), rise * v, side * half.z() * (1 - 2 * u) * (1 - v));
      return vertex;
    });
  }
  const int bays = static_cast<int>(size.x() / 4);
  for (int i = 0; i < bays; ++i) {
    const Vec3 sill =
        foot + Vec3(size.x() * ((i + 0.5) / bays - 0.5), i == bays / 2 ? 0 : 0.45 * size.y(), 0);
    const Vec3 reach(i == bays / 2 ? 1.3 : 0.55, 0, half.z() + 0.1);
    add_block(mesh, sill - reach, Vec3(sill.x(), 0.72 * size.y(), sill.z()) + reach,
              material(Rgb::Constant(0.03), Finish::kStone));
  }
}

void add_tree(std::vector<Crown>& crowns, const Vec3& foot, int boughs, Draws& draws) {
  const auto own = draws.next();
  const bool poplar = own[0] < 0.22 && boughs >= 4;
  const double height = mix(8.0, 15.0, own[1]) * (poplar ? 1.55 : 1);
  for (int i = 0; i < boughs; ++i) {
    const auto draw = draws.next();
    const double up = (i + 0.5) / boughs;
    const double spread = height * (poplar ? 0.02 : 0.36 * (1 - up * up));
    const double radius = height * (poplar ? 0.13 * (1.2 - 0.7 * up * up)
                                           : mix(0.2, 0.3, draw[1]) * (boughs < 4 ? 1.6 : 1));
    crowns.push_back({foot + direction(kTwoPi * draw[0], 0) * spread +
                          Vec3::UnitY() * (height * mix(0.1,
                                                        poplar       ? 0.95
                                                        : boughs < 4 ? 0.55
                                                                     : 0.75,
                                                        up)),
                      radius, height, own[2]});
  }
}

}  // namespace

Mesh farmyard_mesh(const Farm& farm) {
  Mesh mesh{Detail::kCoarse, {}, {}};
  const Vec3 yard = yard_of(farm);
  add_shed(mesh, yard, {28, 7, 13}, {0.3, 0.05, 0.03}, {0.2, 0.2, 0.21});
  add_shed(mesh, yard + Vec3(-42, 0, 6), {14, 5.6, 8}, {0.75, 0.72, 0.65}, {0.2, 0.08, 0.05});
  add_shed(mesh, yard + Vec3(52, 0, -4), {24, 4.5, 10}, {0.22, 0.17, 0.12}, {0.3, 0.29, 0.27});
  for (const double east : {21.0, 29.0}) {
    add_turned(
        mesh, yard + Vec3(east, 0, -2), 39 - east * 0.9, {14, 12},
        [](double, double v) { return 3.3 * std::sqrt(clamp01((1 - v) * 6)); },
        material({0.55, 0.55, 0.53}, Finish::kStone));
  }
  return mesh;
}

std::vector<Crown> farm_trees(const Farm& farm) {
  std::vector<Crown> crowns;
  Draws draws{0, Stream::kTexture, kTrees};
  const Vec3 half(farm.width / 2 + 14, 0, farm.length / 2 + 14);
  const int along = static_cast<int>((farm.width + farm.length) / 20);
  for (int i = 0; i < 4 * along; ++i) {
    const auto draw = draws.next();
    const double share = 2 * (i % along + draw[0]) / along - 1;
    const double side = i / along % 2 == 0 ? -1 : 1;
    Vec3 foot = half.cwiseProduct(i < 2 * along ? Vec3(share, 0, side) : Vec3(side, 0, share)) *
                (1 + 0.04 * draw[1]);
    if ((foot - yard_of(farm)).norm() < 75) foot.z() -= 40;
    if (std::sin(i * 0.41) + std::sin(i * 0.13) + draw[2] > 0) add_tree(crowns, foot, 8, draws);
  }
  for (int copse = 0; copse < 90; ++copse) {
    const auto draw = draws.next();
    const Vec3 start =
        direction(kTwoPi * draw[0], 0) * (half.norm() + 130 + 1900 * draw[1] * draw[1]);
    const Vec3 step = direction(draw[2] < 0.5 ? 0.3 : 0.3 + kPi / 2, 0) * 11;
    for (int i = 0; i < 4 + 14 * draw[3]; ++i) add_tree(crowns, start + step * i, 2, draws);
  }
  return crowns;
}

}  // namespace wingline
