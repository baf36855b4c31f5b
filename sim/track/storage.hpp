#pragma once

#include "sim/core/fields.hpp"

namespace wingline {

/// How a dataset keeps its values.
enum class Storage { kText, kFlag, kShort, kInteger, kReal };

/// That of a field whose value is a `T`.
template <class T>
inline constexpr Storage kStorageOf = std::is_same_v<T, bool>  ? Storage::kFlag
                                      : std::is_same_v<T, int> ? Storage::kInteger
                                                               : Storage::kReal;

}  // namespace wingline
