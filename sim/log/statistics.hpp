// Averages that a few wild values do not move, and sums that fade with distance.
#pragma once

#include <algorithm>
#include <vector>

namespace wingline {

/// The value that `share` of the others are below; 0 if there is none.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  const auto found = values.begin() + std::min(rank, std::ssize(values) - 1);
  std::ranges::nth_element(values, found);
  return *found;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// `value(i)` for i from `first` up to `end`. Of a long range it takes some hundreds, evenly
/// spread.
template <class Value>
std::vector<double> sampled(std::size_t first, std::size_t end, const Value& value) {
  constexpr std::size_t kEnough = 500;
  std::vector<double> values;
  if (first >= end) return values;
  values.reserve(std::min(end - first, kEnough));
  // An odd stride does not fall into step with a pattern that alternates.
  for (std::size_t i = first; i < end; i += (end - first) / kEnough | 1) values.push_back(value(i));
  return values;
}

/// `value(i)` for each i below `count` that is within `reach` of `at`.
template <class Value>
std::vector<double> around(std::size_t at, std::size_t reach, std::size_t count,
                           const Value& value) {
  return sampled(at - std::min(at, reach), std::min(at + reach + 1, count), value);
}

/// Adds to each term all the others, faded by `fade(i)` for each step from i to i + 1 on the way.
template <class Term, class Fade>
void add_faded_neighbours(std::vector<Term>& terms, const Fade& fade) {
  if (terms.empty()) return;
  std::vector<Term> later = terms;
  for (std::size_t i = terms.size() - 1; i-- > 0;) later[i] += later[i + 1] * fade(i);
  Term earlier = terms[0];
  terms[0] = later[0];
  for (std::size_t i = 1; i < terms.size(); ++i) {
    earlier *= fade(i - 1);
    const Term own = terms[i];
    terms[i] = earlier + later[i];
    earlier += own;
  }
}

}  // namespace wingline
