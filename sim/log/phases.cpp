#include "sim/log/phases.hpp"

#include <Eigen/LU>
#include <cmath>
#include <utility>

namespace wingline {
namespace {

// All chosen, not measured.
constexpr double kAtRest = 1.5;            // m/s
constexpr double kLongStop = 30;           // s; a glider in a strong wind can hang still for less
constexpr double kStopAtAnEnd = 2;         // s; is enough where a log starts or stops
constexpr double kNearAnEnd = 60;          // s
constexpr double kClearOfGround = 20;      // m
constexpr double kLeaving = 0.25;          // m/s, up or down
constexpr double kTurning = 1;             // m/s2: a bank of 6 degrees
constexpr double kLongestEasing = 6;       // s within a circle
constexpr double kLongestCircle = 130;     // s: a standard-rate turn
constexpr double kLongestRecentring = 25;  // s between the circles of one thermal
constexpr double kSlowestAirspeed = 4;     // m/s
constexpr double kWindMemory = 240;        // s

/// From a standstill at `at`, the last knot on the ground in the direction `way` (1 or -1).
std::ptrdiff_t roll_from(const Knots& knots, std::ptrdiff_t at, std::ptrdiff_t way) {
  const auto height = [&](std::ptrdiff_t i) { return knots[i].position.y(); };
  const std::ptrdiff_t stood = at;
  for (; std::abs(height(at) - height(stood)) < kClearOfGround; at += way) {
    if (at + way < 0 || at + way == std::ssize(knots)) return at;
  }
  const double sign = (height(at) > height(stood) ? 1 : -1) * static_cast<double>(way);
  const auto leaving = [&](std::ptrdiff_t i) {
    return sign * knots[i].velocity.y() > kLeaving ||
           std::abs(height(i) - height(stood)) > kClearOfGround / 2;
  };
  while (at != stood && leaving(at)) at -= way;
  return at;
}

/// |v - wind| is steady, so |v|^2 = 2 v . wind + a constant, which is linear (Kasa 1976).
std::optional<Circle> fit_circle(const Knots& knots, std::size_t first, std::size_t last) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Vec3 moments = Vec3::Zero();
  for (std::size_t i = first; i < last; ++i) {
    const Vec3& v = knots[i].velocity;
    const Vec3 terms(2 * v.x(), 1, 2 * v.z());
    normal += terms * terms.transpose();
    moments += terms * (v.x() * v.x() + v.z() * v.z());
  }
  const Vec3 solved = normal.inverse() * moments;
  const Vec3 wind(solved.x(), 0, solved.z());
  const double airspeed = std::sqrt(solved.y() + wind.squaredNorm());
  double squares = 0;
  for (std::size_t i = first; i < last; ++i) {
    const Vec3 flow = knots[i].velocity - wind;
    const double error = Vec3(flow.x(), 0, flow.z()).norm() - airspeed;
    squares += error * error;
  }
  const double misfit = std::sqrt(squares / static_cast<double>(last - first));
  // The velocity must have gone right round, as noise in the acceleration would not take it.
  const bool closed = (knots[last].velocity - knots[first].velocity).norm() < airspeed;
  if (!(airspeed > kSlowestAirspeed && misfit < airspeed / 6 && closed)) return std::nullopt;
  return Circle{first, last, (knots[first].time + knots[last].time) / 2, wind, misfit};
}

}  // namespace

std::vector<Arc> find_grounded(const Knots& knots) {
  const auto resting = [](const Knot& knot) {
    return knot.velocity.squaredNorm() < kAtRest * kAtRest;
  };
  std::vector<Arc> grounded;
  for (auto first = std::ranges::find_if(knots, resting); first != knots.end();) {
    const auto end = std::find_if_not(first, knots.end(), resting);
    const auto last = end - 1;
    const bool at_an_end = first->time < knots.front().time + kNearAnEnd ||
                           last->time > knots.back().time - kNearAnEnd;
    const bool outermost = first == knots.begin() || end == knots.end();
    const bool level = std::abs(last->position.y() - first->position.y()) <
                       kClearOfGround / 4 + kLeaving * (last->time - first->time);
    auto next = end;
    if (level &&
        (outermost || last->time - first->time >= (at_an_end ? kStopAtAnEnd : kLongStop))) {
      const double from = knots[roll_from(knots, first - knots.begin(), -1)].time;
      next = knots.begin() + roll_from(knots, last - knots.begin(), 1) + 1;
      if (grounded.empty() || from > grounded.back().to) grounded.push_back({from, 0});
      grounded.back().to = (next - 1)->time;
    }
    first = std::find_if(next, knots.end(), resting);
  }
  return grounded;
}

// The acceleration swings round once in a circle however strong the wind, which the track does not.
std::vector<Circle> find_circles(const Knots& knots) {
  std::vector<Circle> circles;
  std::size_t first = 0;
  std::size_t last = 0;  // that was turning
  double swept = 0;
  const auto side_of = [](const Vec3& a, const Vec3& b) { return a.x() * b.z() - a.z() * b.x(); };
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const Vec3& now = knots[i].acceleration;
    if (now.x() * now.x() + now.z() * now.z() < kTurning * kTurning) continue;
    const Vec3& before = knots[last].acceleration;
    const double turn =
        portable::atan2(side_of(before, now), before.x() * now.x() + before.z() * now.z());
    swept += turn;
    if (knots[i].time - knots[std::exchange(last, i)].time > kLongestEasing ||
        std::abs(turn) > 0.6 * kPi || knots[i].time - knots[first].time > kLongestCircle ||
        (swept * turn < 0 && std::abs(swept) < kPi / 4)) {
      first = i;
      swept = 0;
    } else if (std::abs(swept) >= kTwoPi) {
      if (const auto circle = fit_circle(knots, first, i)) circles.push_back(*circle);
      first = i;
      swept -= std::copysign(kTwoPi, swept);
    }
  }
  return circles;
}

std::vector<Climb> find_climbs(const Knots& knots, std::span<const Circle> circles) {
  std::vector<Climb> climbs;
  for (std::size_t first = 0, last = 0; first < circles.size(); first = ++last) {
    while (last + 1 < circles.size() && knots[circles[last + 1].first].time <
                                            knots[circles[last].last].time + kLongestRecentring) {
      ++last;
    }
    const std::span within(&knots[circles[first].first], &knots[circles[last].last] + 1);
    Climb climb{0, within.front().time, within.back().time,
                within.back().position.y() - within.front().position.y(),
                static_cast<int>(last - first + 1)};
    for (const Knot& knot : within)
      climb.position += knot.position / static_cast<double>(within.size());
    for (std::size_t i = first; i <= last; ++i) climb.wind += circles[i].wind / climb.circles;
    if (climb.gain > 0) climbs.push_back(climb);
  }
  return climbs;
}

// A mean of the circles, each weighted by its fit and fading either way in time.
WindEstimate estimate_wind(std::span<const Circle> circles, Arc during) {
  using Weighted = Eigen::Vector4d;
  const auto own = [](const Circle& circle) -> Weighted {
    return circle.wind.homogeneous() / (0.25 + circle.misfit * circle.misfit);
  };
  const auto fade = [&](std::size_t i) {
    return portable::exp((circles[i].time - circles[i + 1].time) / kWindMemory);
  };
  std::vector<Weighted> later(circles.size(), Weighted::Zero());
  for (std::size_t i = circles.size(); i-- > 1;)
    later[i - 1] = (later[i] + own(circles[i])) * fade(i - 1);

  WindEstimate wind{{{during.from, Vec3::Zero(), Vec3::Zero()}}, 0};
  Weighted earlier = Weighted::Zero();
  for (std::size_t i = 0; i < circles.size(); ++i) {
    earlier = (i > 0 ? Weighted(earlier * fade(i - 1)) : earlier) + own(circles[i]);
    wind.keys.push_back({circles[i].time, (earlier + later[i]).hnormalized(), Vec3::Zero()});
    wind.noise += (wind.keys.back().position - circles[i].wind).squaredNorm();
  }
  wind.keys.push_back({during.to, wind.keys.back().position, Vec3::Zero()});
  wind.keys[0].position = wind.keys[1].position;
  wind.noise = std::sqrt(wind.noise / std::max(static_cast<double>(circles.size()) - 1, 1.0));
  return wind;
}

}  // namespace wingline
