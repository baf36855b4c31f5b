#include "sim/core/input.hpp"

#include <algorithm>
#include <fstream>

#include "sim/core/error.hpp"

namespace wingline {

std::string read_file(const std::filesystem::path& path, std::size_t most) {
  std::error_code failure;
  const auto size = std::filesystem::file_size(path, failure);
  if (failure) throw Error(path.string(), ": cannot read: ", failure.message());
  if (size > most) throw Error(path.string(), ": too large; it may have ", most >> 20, " MiB");
  std::string content(size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(content.data(), static_cast<std::streamsize>(size))) {
    throw Error(path.string(), ": cannot read: ", std::generic_category().message(errno));
  }
  return content;
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

}  // namespace wingline
