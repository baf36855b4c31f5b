#include "sim/track/text_attribute.hpp"

#include <unistd.h>

#include <array>
#include <boost/crc.hpp>

#include "sim/core/error.hpp"

namespace wingline::hdf5 {
namespace {

constexpr std::uint32_t kLongestText = 1U << 29;  // bytes

// The layouts are those of the HDF5 file format specification, under "Global Heap".
struct [[gnu::packed]] Reference {
  std::uint32_t length;
  std::uint64_t collection;
  std::uint32_t index;
};

struct Heading {
  std::array<char, 8> tag;  // of a collection, its signature; of an object, its index first
  std::uint64_t size;
};

/// A conversion that converts nothing is the only way to see a value as the file has it.
Reference reference_of(hid_t attribute, const std::string& place) {
  const Handle raw(H5Tcreate(H5T_OPAQUE, sizeof(Reference)), place);
  const auto leave = [](hid_t, hid_t, H5T_cdata_t*, std::size_t, std::size_t, std::size_t, void*,
                        void*, hid_t) { return herr_t{0}; };
  [[maybe_unused]] static const herr_t kRegistered =
      H5Tregister(H5T_PERS_SOFT, "as stored", text_type(H5T_VARIABLE), raw, leave);
  if (H5Tis_variable_str(Handle(H5Aget_type(attribute), place)) <= 0)
    throw Error(place, ": it is not text");
  Reference reference{};
  check(H5Aread(attribute, raw, &reference), place);
  return reference;
}

}  // namespace

std::string read_text(hid_t file, hid_t attribute, const std::string& place) {
  const Reference reference = reference_of(attribute, place);
  if (reference.length == 0) return "";
  void* descriptor = nullptr;
  check(H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor), place);
  const auto read = [&](void* bytes, std::size_t count, std::uint64_t offset) {
    return pread(*static_cast<int*>(descriptor), bytes, count,
                 static_cast<off_t>(reference.collection + offset)) == static_cast<ssize_t>(count);
  };

  Heading heading{};
  const bool whole =
      read(&heading, sizeof heading, 0) && std::string_view(heading.tag.data(), 5) == "GCOL\1";
  const std::uint64_t end = whole ? std::min<std::uint64_t>(heading.size, kLongestText) : 0;
  for (std::uint64_t at = sizeof heading; at < end && read(&heading, sizeof heading, at);) {
    const unsigned index = static_cast<std::uint8_t>(heading.tag[0]) +
                           256U * static_cast<std::uint8_t>(heading.tag[1]);
    at += sizeof heading;
    if (index == 0 || heading.size > end) break;
    if (index == reference.index && heading.size == reference.length) {
      std::string words(heading.size, '\0');
      if (read(words.data(), words.size(), at)) return words;
    }
    at += (heading.size + 7) / 8 * 8;
  }
  throw Error(place, ": its text is not where the file says");
}

std::int64_t text_checksum(const TrackHeader& header) {
  boost::crc_32_type sum;
  for (const std::string* part : {&header.title, &header.scenario, &header.start_time}) {
    sum.process_bytes(part->data(), part->size());
  }
  return sum.checksum();
}

}  // namespace wingline::hdf5
