#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/core/frames.hpp"

namespace wingline {

/// What moves a vertex, beside the wing's flex.
enum class Part { kFixed, kPortAileron, kStarboardAileron, kElevator, kRudder, kHead, kWing };

/// The pattern on a building's surface.
enum class Finish { kStone, kAshlar, kPaving, kMarble, kTimber, kFluted };

enum class Detail { kCoarse, kFine };

struct Vertex {
  Vec3 position = Vec3::Zero();  // m, in the body's frame
  Vec3 normal = Vec3::Zero();
  Rgb colour = Rgb::Ones();  // albedo
  double gloss = 0;          // 0 matt, 1 polished
  Finish finish = Finish::kStone;
  Part part = Part::kFixed;
  Vec3 hinge = Vec3::Zero();  // the point on its part's hinge line that the vertex turns about
  double flex = 0;  // the share of a wingtip's rise that it takes; on a column, flutes round
  // Painted regions have sharp outlines: each lies where its value, interpolated, is above 0.
  double accent = -1;
  double glass = -1;  // m inside the canopy's rim
};

struct Mesh {
  Detail detail = Detail::kFine;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> triangles;  // three indices each

  /// How many times to cut something, at this mesh's detail.
  [[nodiscard]] int cuts(int fine, int coarse) const {
    return detail == Detail::kFine ? fine : coarse;
  }

  /// Adds a smooth sheet of `across` by `along` quads; `vertex_at` takes two numbers from 0 to 1.
  /// Normals are computed: the front is on the side of the first direction crossed with the second.
  void add_sheet(int across, int along, const std::function<Vertex(double, double)>& vertex_at);

  /// Adds a box between two corners, with the material of `style`.
  void add_box(const Vec3& low, const Vec3& high, const Vertex& style);

  [[nodiscard]] Eigen::AlignedBox3d bounds() const;
};

}  // namespace wingline
