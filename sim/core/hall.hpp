// The hall, as the kernel, the checks and the renderer all see it.
#pragma once

#include "sim/core/fields.hpp"

namespace wingline {

/// The middle of the floor is the origin. The window stands in the middle of the south wall: a grid
/// of panes, whose columns count from 1 in the west and rows from 1 at the sill, under a fanlight.
struct Hall {
  bool built = false;  // if not, the measures only place the perches, and the birds fly in the open
  Vec3 size = Vec3::Zero();  // inside, along x, y and z
  double wall = 0;           // thickness
  double sill = 0;           // height
  int window_columns = 0;
  int window_rows = 0;
  double pane_width = 0;  // from the middle of one bar to that of the next
  double pane_height = 0;
  double bar = 0;       // width
  int transom_row = 0;  // the transom lies on top of it
  int broken_column = 0;
  int broken_row = 0;

  [[nodiscard]] double window_z() const { return size.z() / 2; }
  [[nodiscard]] double window_half_width() const { return window_columns * pane_width / 2; }
  [[nodiscard]] double top_of_row(int row) const { return sill + row * pane_height; }
  [[nodiscard]] double window_top() const { return top_of_row(window_rows) + window_half_width(); }

  [[nodiscard]] bool holds(const Vec3& point) const {
    return std::abs(point.x()) < size.x() / 2 && point.y() < size.y() &&
           std::abs(point.z()) < window_z();
  }

  /// The middle of the pane that is missing.
  [[nodiscard]] Vec3 broken_pane() const {
    return {(broken_column - 0.5) * pane_width - window_half_width(),
            top_of_row(broken_row) - pane_height / 2, window_z()};
  }

  static constexpr auto fields() {
    return std::tuple{Field{"built", "1", &Hall::built},
                      Field{"size", "m", &Hall::size},
                      Field{"wall", "m", &Hall::wall},
                      Field{"sill", "m", &Hall::sill},
                      Field{"window_columns", "1", &Hall::window_columns},
                      Field{"window_rows", "1", &Hall::window_rows},
                      Field{"pane_width", "m", &Hall::pane_width},
                      Field{"pane_height", "m", &Hall::pane_height},
                      Field{"bar", "m", &Hall::bar},
                      Field{"transom_row", "1", &Hall::transom_row},
                      Field{"broken_column", "1", &Hall::broken_column},
                      Field{"broken_row", "1", &Hall::broken_row}};
  }
};

/// An upright box or cylinder that nothing may fly through. Its ornament stays within it.
struct Solid {
  /// The values reach tracks, so they never change.
  enum Kind {
    kWall = 0,
    kWindow = 1,
    kTransom = 2,
    kPlinth = 3,
    kShaft = 4,
    kCapital = 5,
    kAbacus = 6,
    kArcade = 7,
    kCornice = 8,
    kCounter = 9,
    kBalustrade = 10,
    kRoof = 11,
    kPost = 12,
  };

  int kind = kWall;
  Vec3 centre = Vec3::Zero();
  Vec3 half_size = Vec3::Zero();  // along, up and across; a cylinder's radius is the first
  Vec3 along = Vec3::UnitX();     // unit and level
  bool round = false;

  [[nodiscard]] Vec3 across() const { return {-along.z(), 0, along.x()}; }

  /// A vector's parts along, up and across.
  [[nodiscard]] Vec3 local(const Vec3& vector) const {
    return {vector.dot(along), vector.y(), vector.dot(across())};
  }

  /// From a point to the surface; negative inside.
  [[nodiscard]] double distance(const Vec3& point) const {
    Vec3 beyond = local(point - centre).cwiseAbs();
    if (round)
      beyond = {std::sqrt(beyond.x() * beyond.x() + beyond.z() * beyond.z()), beyond.y(), 0};
    beyond -= half_size;
    return beyond.cwiseMax(0).norm() + std::min(beyond.maxCoeff(), 0.0);
  }

  static constexpr auto fields() {
    return std::tuple{Field{"kind", "1", &Solid::kind}, Field{"centre", "m", &Solid::centre},
                      Field{"half_size", "m", &Solid::half_size},
                      Field{"along", "1", &Solid::along}, Field{"round", "1", &Solid::round}};
  }
};

}  // namespace wingline
