#include "sim/track/hdf5.hpp"

#include "sim/core/error.hpp"

namespace wingline::hdf5 {

std::unique_lock<std::recursive_mutex> lock() {
  static std::recursive_mutex mutex;
  std::unique_lock held(mutex);
  // HDF5 1.10 crashes at exit if it tries again to close a file that a full disk refused.
  [[maybe_unused]] static const herr_t kNoCleanUp = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return held;
}

void check(std::int64_t status, const std::string& place) {
  if (status >= 0) return;
  std::string cause = "HDF5 failed";
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* out) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(out) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  // A failed system call comes wrapped in offsets and addresses; its own message is enough.
  const std::string marker = "error message = '";
  if (const auto at = cause.find(marker); at != std::string::npos) {
    cause.erase(0, at + marker.size());
    cause.resize(std::min(cause.find('\''), cause.size()));
  }
  throw Error(place, ": ", cause);
}

Handle::~Handle() {
  if (id_ < 0) return;
  const auto held = lock();
  H5Idec_ref(id_);
}

Handle text_type(std::size_t size) {
  Handle type(H5Tcopy(H5T_C_S1), "a text type");
  H5Tset_size(type, size);
  H5Tset_cset(type, H5T_CSET_UTF8);
  if (size != H5T_VARIABLE) H5Tset_strpad(type, H5T_STR_NULLPAD);
  return type;
}

std::vector<hsize_t> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset), "a dataset's shape");
  std::vector<hsize_t> shape(static_cast<std::size_t>(H5Sget_simple_extent_ndims(space)));
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  return shape;
}

RowSelection::RowSelection(hid_t dataset, hsize_t first, hsize_t count, const std::string& place)
    : in_file(H5Dget_space(dataset), place) {
  std::vector<hsize_t> shape = shape_of(dataset);
  if (count != 0 && !shape.empty()) {
    std::vector<hsize_t> start(shape.size());
    start[0] = first;
    shape[0] = count;
    check(
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr),
        place);
  }
  in_memory =
      Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr), place);
}

}  // namespace wingline::hdf5
