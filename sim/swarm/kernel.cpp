#include "sim/swarm/kernel.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/swarm/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/swarm/flight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wingline::HWY_NAMESPACE::swarm {

using kernel::Grid;

kernel::Bounds bounds_of(const InsectArrays& insects, Slots slots) {
  kernel::Bounds bounds{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float* values = insects.position[axis];
    const Floats first = all(values[slots.first]);
    Floats low = first;
    Floats high = first;
    for (std::size_t i = slots.first; i < slots.last; i += kLanes) {
      const Floats some = hn::IfThenElse(hn::FirstN(kFloat, slots.last - i), hn::LoadU(kFloat, values + i), first);
      low = hn::Min(low, some);
      high = hn::Max(high, some);
    }
    bounds.low[axis] = hn::GetLane(hn::MinOfLanes(kFloat, low));
    bounds.high[axis] = hn::GetLane(hn::MaxOfLanes(kFloat, high));
  }
  return bounds;
}

HWY_INLINE std::int32_t cell_along(const Grid& grid, std::size_t axis, float place) {
  const float cell = (place - grid.low[axis]) * grid.per_cell[axis];
  return static_cast<std::int32_t>(std::clamp(cell, 0.0F, static_cast<float>(grid.cells[axis] - 1)));
}

void find_cells(const Grid& grid, const InsectArrays& insects, Slots slots, std::uint32_t* cells) {
  for (std::size_t i = slots.first; i < slots.last; i += kLanes) {
    auto cell = hn::Zero(kInt);
    for (const std::size_t axis : {1, 2, 0}) {
      const Floats along = (hn::LoadU(kFloat, insects.position[axis] + i) - all(grid.low[axis])) * all(grid.per_cell[axis]);
      const Floats within = hn::Min(hn::Max(along, all(0)), all(static_cast<float>(grid.cells[axis] - 1)));
      cell = cell * hn::Set(kInt, grid.cells[axis]) + hn::ConvertTo(kInt, within);
    }
    hn::StoreU(hn::BitCast(kBits, cell), kBits, cells + i);
  }
}

void reorder(const InsectArrays& from, const std::uint32_t* order, Slots slots, const InsectArrays& to) {
  const InsectArrays source = from;  // copies, which no store can be thought to change
  const InsectArrays target = to;
  for (std::size_t i = slots.first; i < slots.last; ++i) {
    const std::uint32_t j = order[i];
    target.position[0][i] = source.position[0][j];
    target.position[1][i] = source.position[1][j];
    target.position[2][i] = source.position[2][j];
    target.velocity[0][i] = source.velocity[0][j];
    target.velocity[1][i] = source.velocity[1][j];
    target.velocity[2][i] = source.velocity[2][j];
    target.id[i] = source.id[j];
  }
}

/// One insect a lane, all from one row of cells, with each candidate broadcast in turn. One that is
/// out of range adds nothing, so a sum does not depend on which insects share the vector.
void sum_neighbours(const Grid& grid, const InsectArrays& insects, Slots slots, float attraction, Sums& sums) {
  const auto [x, y, z] = insects.position;
  const auto [vx, vy, vz] = insects.velocity;
  const Floats reach = all(grid.radius * grid.radius);
  const Floats draw = all(attraction);
  const float margin = 1.001F * grid.radius;
  const auto starts_of = [&](std::int32_t level, std::int32_t row) {
    return grid.starts + static_cast<std::ptrdiff_t>(level * grid.cells[2] + row) * grid.cells[0];
  };

  for (std::size_t i = slots.first; i < slots.last;) {
    const std::int32_t level = cell_along(grid, 1, y[i]);
    const std::int32_t row = cell_along(grid, 2, z[i]);
    const std::size_t end = std::min<std::size_t>({i + kLanes, slots.last, starts_of(level, row)[grid.cells[0]]});
    const Floats3 own = load(insects.position, i);
    const auto used = hn::FirstN(kFloat, end - i);
    const float least = hn::GetLane(hn::MinOfLanes(kFloat, hn::IfThenElse(used, own.x, all(x[i]))));
    const float most = hn::GetLane(hn::MaxOfLanes(kFloat, hn::IfThenElse(used, own.x, all(x[i]))));
    const std::int32_t west = cell_along(grid, 0, least - margin);
    const std::int32_t east = cell_along(grid, 0, most + margin) + 1;

    Floats3 push{all(0), all(0), all(0)};
    Floats3 flow = push;
    for (auto up = std::max(level - 1, 0); up < std::min(level + 2, grid.cells[1]); ++up) {
      for (auto over = std::max(row - 1, 0); over < std::min(row + 2, grid.cells[2]); ++over) {
        const std::uint32_t* starts = starts_of(up, over);
        for (std::size_t j = starts[west], stop = starts[east]; j < stop; ++j) {
          const Floats3 offset = Floats3{all(x[j]), all(y[j]), all(z[j])} - own;
          const Floats squared = dot(offset, offset);
          const auto near = squared < reach;
          const Floats depth = reach - squared;
          push = push + offset * hn::IfThenElseZero(near, draw - depth * depth);
          flow = {hn::IfThenElse(near, flow.x + all(vx[j]), flow.x),
                  hn::IfThenElse(near, flow.y + all(vy[j]), flow.y),
                  hn::IfThenElse(near, flow.z + all(vz[j]), flow.z)};
        }
      }
    }
    store(push, {sums.push[0].data(), sums.push[1].data(), sums.push[2].data()}, i - slots.first);
    store(flow, {sums.velocity[0].data(), sums.velocity[1].data(), sums.velocity[2].data()}, i - slots.first);
    i = end;
  }
}

}  // namespace wingline::HWY_NAMESPACE::swarm
HWY_AFTER_NAMESPACE();

HWY_BEFORE_NAMESPACE();
namespace wingline::HWY_NAMESPACE {
using swarm::bounds_of;
using swarm::find_cells;
using swarm::fly;
using swarm::reorder;
using swarm::sum_neighbours;
}  // namespace wingline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wingline {

HWY_EXPORT(bounds_of);
HWY_EXPORT(find_cells);
HWY_EXPORT(reorder);
HWY_EXPORT(sum_neighbours);
HWY_EXPORT(fly);

kernel::Bounds kernel::bounds_of(const InsectArrays& insects, Slots slots) {
  return HWY_DYNAMIC_DISPATCH(bounds_of)(insects, slots);
}

void kernel::find_cells(const Grid& grid, const InsectArrays& insects, Slots slots, std::uint32_t* cells) {
  HWY_DYNAMIC_DISPATCH(find_cells)(grid, insects, slots, cells);
}

void kernel::reorder(const InsectArrays& from, const std::uint32_t* order, Slots slots, const InsectArrays& to) {
  HWY_DYNAMIC_DISPATCH(reorder)(from, order, slots, to);
}

void kernel::sum_neighbours(const Grid& grid, const InsectArrays& insects, Slots slots, float attraction, Sums& sums) {
  HWY_DYNAMIC_DISPATCH(sum_neighbours)(grid, insects, slots, attraction, sums);
}

void kernel::fly(const Steering& steering, const InsectArrays& now, const Sums& sums, Slots slots, const InsectArrays& next) {
  HWY_DYNAMIC_DISPATCH(fly)(steering, now, sums, slots, next);
}

}  // namespace wingline
#endif
