// What the track's reader and writer share of HDF5's C interface. Not part of the public API.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace wingline::hdf5 {

/// HDF5 is not built to be shared between threads everywhere, so every use holds this lock.
/// Taking it also stops HDF5 printing its errors; `check` reports them.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock();

/// Throws Error if an HDF5 call failed: "`place`: HDF5's own cause".
void check(std::int64_t status, const std::string& place);

/// Owns an identifier of any kind.
class Handle {
 public:
  Handle() = default;
  Handle(hid_t id, const std::string& place) : id_(id) { check(id, place); }
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

  /// Gives the identifier up, for a caller that must know whether closing it worked.
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_ = -1;
};

/// UTF-8, of a fixed number of bytes or H5T_VARIABLE.
Handle text_type(std::size_t size);

std::vector<hsize_t> shape_of(hid_t dataset);

/// Rows [first, first + count) of a dataset, in the file and in memory; all of it if `count` is 0.
struct RowSelection {
  RowSelection(hid_t dataset, hsize_t first, hsize_t count, const std::string& place);
  Handle in_file;
  Handle in_memory;
};

}  // namespace wingline::hdf5
