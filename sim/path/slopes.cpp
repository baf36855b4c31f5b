#include "sim/path/slopes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace wingline {
namespace {

// A cubic piece is monotone if its end slopes lie within 3 secants (Fritsch and Carlson 1980).
constexpr double kMonotoneBound = 3;
constexpr int kMaxSolves = 8;

/// The velocity at the first of four keys, from the curve a + b t + c cos(w t) + d sin(w t)
/// through them. Unlike a cubic, it is exact for a helix or a loop, so turns stay round to the end.
Vec3 end_slope(const std::array<const Key*, 4>& keys) {
  std::array<double, 4> t{};
  for (std::size_t i = 0; i < 4; ++i) t[i] = keys[i]->time - keys[0]->time;
  const auto bend = [&](const auto& f, std::size_t i) {
    using Value = decltype(f(i));
    return Value(
        ((f(i + 2) - f(i + 1)) / (t[i + 2] - t[i + 1]) - (f(i + 1) - f(i)) / (t[i + 1] - t[i])) /
        (t[i + 2] - t[i]));
  };
  const auto place = [&](std::size_t i) -> Vec3 { return keys[i]->position; };
  const Vec3 first = bend(place, 0);
  const Vec3 second = bend(place, 1);

  // The two accelerations stand a third of the span apart; their angle gives the rate of turn.
  // Past a quarter turn they tell of a reversal, not a circle, and the fit fades to a cubic.
  const double angle = portable::atan2(first.cross(second).norm(), first.dot(second));
  const double turn = 3 * std::min(angle, kPi / 2 - angle / 2);
  const bool cubic = turn < 0.01;
  const double rate = std::min(turn, kPi) / t[3];
  const auto even = [&](std::size_t i) {
    return cubic ? t[i] * t[i] : 1 - portable::cos(rate * t[i]);
  };
  const auto odd = [&](std::size_t i) {
    return cubic ? t[i] * t[i] * t[i] : rate * t[i] - portable::sin(rate * t[i]);
  };
  const double determinant = bend(even, 0) * bend(odd, 1) - bend(even, 1) * bend(odd, 0);
  const Vec3 even_part = (first * bend(odd, 1) - second * bend(odd, 0)) / determinant;
  const Vec3 odd_part = (second * bend(even, 0) - first * bend(even, 1)) / determinant;
  return (place(1) - place(0) - even_part * even(1) - odd_part * odd(1)) / t[1];
}

/// The slopes of one coordinate.
class AxisSpline {
 public:
  AxisSpline(const Keys& keys, int axis)
      : keys_(keys),
        axis_(axis),
        last_(keys.size() - 1),
        slopes_(keys.size()),
        fixed_(keys.size()),
        resting_(keys.size()) {
    for (std::size_t i = 0; i < last_; ++i) {
      widths_.push_back(keys[i + 1].time - keys[i].time);
      secants_.push_back((value(i + 1) - value(i)) / widths_[i]);
    }
    for (std::size_t i = 0; i < last_; ++i) {
      if (is_flat(i)) resting_[i] = resting_[i + 1] = true;
    }
    for (std::size_t i = 0; i <= last_; ++i) {
      if (keys[i].velocity) resting_[i] = keys[i].velocity->isZero(0);
      if (keys[i].velocity || resting_[i]) fix(i, keys[i].velocity.value_or(Vec3::Zero())[axis]);
    }
  }

  /// Takes an end's slope from a fit to its four keys, if nothing else rules any of them.
  void suggest_end(bool at_start, double slope) {
    const auto first = fixed_.begin() + static_cast<std::ptrdiff_t>(at_start ? 0 : last_ - 3);
    if (std::none_of(first, first + 4, std::identity{})) fix(at_start ? 0 : last_, slope);
  }

  /// Solves, limits, and solves again around what was limited, so that the rest stays C2.
  const std::vector<double>& settle() {
    for (int solves = 0; solves < kMaxSolves; ++solves) {
      solve();
      if (!limit()) return slopes_;
    }
    while (limit()) {
    }
    return slopes_;
  }

 private:
  [[nodiscard]] double value(std::size_t i) const { return keys_[i].position[axis_]; }
  [[nodiscard]] bool vertical() const { return axis_ == 1; }

  void fix(std::size_t i, double slope) {
    slopes_[i] = slope;
    fixed_[i] = true;
  }

  /// Whether piece i must stay at one value. Two equal keys may also straddle the top of a loop or
  /// a compass point of a circle, and flattening those would kink the turn.
  [[nodiscard]] bool is_flat(std::size_t i) const {
    if (secants_[i] != 0) return false;
    if (keys_[i].position == keys_[i + 1].position) return true;
    if ((i > 0 && secants_[i - 1] == 0) || (i + 1 < last_ && secants_[i + 1] == 0)) return true;
    if (!vertical()) return false;
    if (i < 2 || i + 2 >= last_) return true;
    const auto bend = [&](std::size_t k) {
      return (secants_[k] - secants_[k - 1]) / (widths_[k] + widths_[k - 1]);
    };
    const auto [least, most] = std::minmax({bend(i - 1), bend(i), bend(i + 1), bend(i + 2)});
    const bool evenly_curved = least > 0 ? most < 3 * least : least > 3 * most;
    return !evenly_curved;
  }

  /// Continuity of acceleration at each free key, by the Thomas algorithm. A free end piece is a
  /// parabola.
  void solve() {
    if (last_ == 1 && !fixed_[0] && !fixed_[1]) fix(0, secants_[0]);
    std::vector<double> above(last_ + 1);
    for (std::size_t i = 0; i <= last_; ++i) {
      if (fixed_[i]) continue;
      double lower = i > 0 ? 1 : 0;
      double upper = i < last_ ? 1 : 0;
      double diagonal = 1;
      double sum = 2 * secants_[std::min(i, last_ - 1)];
      if (i > 0 && i < last_) {
        lower = widths_[i];
        upper = widths_[i - 1];
        diagonal = 2 * (lower + upper);
        sum = 3 * (lower * secants_[i - 1] + upper * secants_[i]);
      }
      if (i > 0) {
        diagonal -= lower * above[i - 1];
        sum -= lower * slopes_[i - 1];
      }
      above[i] = upper / diagonal;
      slopes_[i] = sum / diagonal;
    }
    for (std::size_t i = last_; i-- > 0;) slopes_[i] -= above[i] * slopes_[i + 1];
  }

  /// Keeps a slope from outrunning a secant and, if `monotone`, from opposing it. Only ever moves
  /// a slope toward 0, so repeated limiting ends.
  void bound(std::size_t i, double secant, bool monotone) {
    double slope = slopes_[i];
    if (slope * secant >= 0 && std::abs(slope) > kMonotoneBound * std::abs(secant)) {
      slope = kMonotoneBound * secant;
    } else if (slope * secant < 0 && monotone) {
      slope = 0;
    }
    if (slope != slopes_[i] && !keys_[i].velocity) {
      fix(i, slope);
      limited_ = true;
    }
  }

  [[nodiscard]] bool dips_underground(std::size_t i) const {
    if (!vertical() || value(i) < 0 || value(i + 1) < 0) return false;
    // The low point is where the slope, m + 2 b u + 3 a u^2 over u in [0, 1], rises through 0.
    const double m = slopes_[i];
    const double a = m + slopes_[i + 1] - 2 * secants_[i];
    const double b = secants_[i] - m - a;
    const double discriminant = b * b - 3 * a * m;
    if (discriminant <= 0) return false;
    const double root = std::sqrt(discriminant);
    const double u = b > 0 ? -m / (b + root) : (root - b) / (3 * a);
    return u > 0 && u < 1 && value(i) + widths_[i] * u * (m + u * (b + u * a)) < 0;
  }

  /// Returns whether any slope changed.
  bool limit() {
    limited_ = false;
    for (std::size_t i = 0; i < last_; ++i) {
      if (resting_[i] && secants_[i] != 0) bound(i + 1, secants_[i], false);
      if (resting_[i + 1] && secants_[i] != 0) bound(i, secants_[i], false);
      if (dips_underground(i)) {
        bound(i, secants_[i], true);
        bound(i + 1, secants_[i], true);
      }
    }
    for (std::size_t i = 2; i + 2 <= last_; ++i) {
      const auto [least, most] =
          std::minmax({secants_[i - 2], secants_[i - 1], secants_[i], secants_[i + 1]});
      if (least >= 0 || most <= 0) {
        if (secants_[i - 1] != 0) bound(i, secants_[i - 1], secants_[i] != 0);
        if (secants_[i] != 0) bound(i, secants_[i], secants_[i - 1] != 0);
      }
    }
    return limited_;
  }

  const Keys& keys_;
  int axis_;
  std::size_t last_;
  std::vector<double> widths_;   // s, [piece]
  std::vector<double> secants_;  // m/s, [piece]
  std::vector<double> slopes_;   // m/s, [key]
  std::vector<bool> fixed_;      // not the solver's to choose, [key]
  std::vector<bool> resting_;    // ends a hold or a flat stretch, [key]
  bool limited_ = false;
};

std::vector<Vec3> spline_slopes(const Keys& keys) {
  const std::size_t count = keys.size();
  std::vector<Vec3> slopes(count);
  for (int axis = 0; axis < 3; ++axis) {
    AxisSpline spline(keys, axis);
    if (count >= 4) {
      const Key* first = &keys.front();
      const Key* last = &keys.back();
      spline.suggest_end(true, end_slope({first, first + 1, first + 2, first + 3})[axis]);
      spline.suggest_end(false, end_slope({last, last - 1, last - 2, last - 3})[axis]);
    }
    const std::vector<double>& settled = spline.settle();
    for (std::size_t i = 0; i < count; ++i) slopes[i][axis] = settled[i];
  }
  return slopes;
}

Vec3 secant_of(const Keys& keys, std::size_t piece) {
  return (keys[piece + 1].position - keys[piece].position) /
         (keys[piece + 1].time - keys[piece].time);
}

/// Whether a piece ever moves backward along its own chord.
bool backtracks(const Vec3& secant, const Vec3& first, const Vec3& second) {
  if (secant.isZero(0)) return false;
  // In secants, its speed along the chord is a + 2 b u + c u^2 over u in [0, 1].
  const double a = first.dot(secant) / secant.squaredNorm();
  const double end = second.dot(secant) / secant.squaredNorm();
  const double b = 3 - 2 * a - end;
  const double c = 3 * (a + end - 2);
  constexpr double kStill = -1e-9;
  return a < kStill || end < kStill || (c > 0 && b < 0 && -b < c && a - b * b / c < kStill);
}

/// A slope for a key that keeps both of its pieces going forward. Nothing if `slope` does already,
/// or if the keys themselves turn back there.
std::optional<Vec3> forward_slope(const Keys& keys, std::size_t i, const Vec3& slope) {
  const std::size_t last = keys.size() - 1;
  const Vec3 before = secant_of(keys, std::max<std::size_t>(i, 1) - 1);
  const Vec3 after = secant_of(keys, std::min(i, last - 1));
  const auto fits = [&](const Vec3& secant) {
    return slope.dot(secant) >= 0 && slope.dot(secant) <= kMonotoneBound * secant.squaredNorm();
  };
  if (fits(before) && fits(after)) return std::nullopt;
  if (i == 0 || i == last) {
    if (last > 1 && after.dot(secant_of(keys, i == 0 ? 1 : last - 2)) <= 0) return std::nullopt;
    const double along = slope.dot(after) / after.squaredNorm();
    return along < 0 ? Vec3::Zero() : Vec3(slope * (kMonotoneBound / along));
  }
  if (before.dot(after) <= 0) return std::nullopt;
  // Along the bisector, at the harmonic mean of the two speeds (Brodlie 1980).
  Vec3 forward = (before.normalized() + after.normalized()).normalized() *
                 (2 / (1 / before.norm() + 1 / after.norm()));
  // No steeper than it was, so that it stays out of the ground and off a level stretch.
  forward.y() = std::clamp(forward.y(), std::min(slope.y(), 0.0), std::max(slope.y(), 0.0));
  return forward;
}

}  // namespace

std::vector<Vec3> key_slopes(const Keys& keys) {
  if (std::ranges::all_of(keys, [](const Key& key) { return key.velocity.has_value(); })) {
    std::vector<Vec3> slopes(keys.size());
    std::ranges::transform(keys, slopes.begin(), [](const Key& key) { return *key.velocity; });
    return slopes;
  }
  // Where the spline would go back on its keys, give it slopes that do not, and solve the rest
  // again.
  std::vector<Vec3> slopes = spline_slopes(keys);
  Keys ruled;
  for (int solves = 1;; ++solves) {
    bool changed = false;
    for (std::size_t piece = 0; piece + 1 < keys.size(); ++piece) {
      if (!backtracks(secant_of(keys, piece), slopes[piece], slopes[piece + 1])) continue;
      if (ruled.empty()) ruled = keys;
      for (const std::size_t i : {piece, piece + 1}) {
        if (ruled[i].velocity) continue;
        ruled[i].velocity = forward_slope(keys, i, slopes[i]);
        changed = changed || ruled[i].velocity;
        slopes[i] = ruled[i].velocity.value_or(slopes[i]);
      }
    }
    if (!changed) return slopes;
    if (solves < kMaxSolves) slopes = spline_slopes(ruled);
  }
}

Keys with_catmull_rom_slopes(Keys keys) {
  const auto width = [&](std::size_t i) { return keys[i + 1].time - keys[i].time; };
  for (std::size_t i = 0; i < keys.size() && keys.size() > 1; ++i) {
    if (keys[i].velocity) continue;
    const std::size_t before = i > 0 ? i - 1 : 0;
    const std::size_t after = std::min(i, keys.size() - 2);
    keys[i].velocity =
        (secant_of(keys, before) * width(after) + secant_of(keys, after) * width(before)) /
        (width(before) + width(after));
  }
  return keys;
}

}  // namespace wingline
