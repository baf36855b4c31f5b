#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"
#include "sim/track/header.hpp"

namespace wingline {

/// Writes a track: every axis a dimension scale, every quantity its units, every chunk a checksum,
/// and no clock time. The file takes its name at `commit()`. Any failure throws Error.
class TrackWriter {
 public:
  /// Makes the root attributes and the axis "/time". Chunks hold `chunk_frames` frames.
  TrackWriter(const std::filesystem::path& path, const TrackHeader& header, std::size_t frames,
              std::size_t chunk_frames);
  ~TrackWriter();

  void add_labelled_axis(const std::string& path, const std::vector<std::string>& labels);
  void add_numbered_axis(const std::string& path, std::size_t count);
  void add_texts(const std::string& path, const std::string& axis,
                 const std::vector<std::string>& texts);
  void write_times(std::size_t first, std::span<const double> times);

  /// One dataset for each field of `Record`.
  template <class Record>
  class Table {
   public:
    /// Writes whole rows, from row `first` of the first axis on.
    void write(std::size_t first, std::span<const Record> records) const {
      std::vector<double> numbers;
      for_each_field<Record>([&](const auto& field) {
        constexpr std::size_t kStep = kWidth<ValueOf<decltype(field)>>;
        numbers.resize(records.size() * kStep);
        for (std::size_t i = 0; i < records.size(); ++i) {
          flatten(records[i].*field.member, &numbers[i * kStep]);
        }
        track_->write(group_ + "/" + field.name, first, numbers);
      });
    }

   private:
    friend TrackWriter;
    Table(TrackWriter* track, std::string group) : track_(track), group_(std::move(group)) {}
    TrackWriter* track_;
    std::string group_;
  };

  /// Makes a table in `group` over axes that were added before. Vectors gain an axis of their own.
  template <class Record>
  Table<Record> table(const std::string& group, const std::vector<std::string>& axes) {
    for_each_field<Record>([&](const auto& field) {
      using T = ValueOf<decltype(field)>;
      std::vector<std::string> all_axes = axes;
      if (std::is_same_v<T, Vec3>) all_axes.emplace_back("/xyz");
      if (std::is_same_v<T, Quat>) all_axes.emplace_back("/xyzw");
      if (std::is_same_v<T, Rgb>) all_axes.emplace_back("/rgb");
      const Storage storage = std::is_same_v<T, bool>  ? Storage::kFlag
                              : std::is_same_v<T, int> ? Storage::kInteger
                                                       : Storage::kReal;
      add(group + "/" + field.name, field.units, storage, all_axes);
    });
    return {this, group};
  }

  void commit();

 private:
  enum class Storage { kFlag, kInteger, kReal };
  void add(const std::string& path, const char* units, Storage storage,
           const std::vector<std::string>& axes);
  void write(const std::string& path, std::size_t first, std::span<const double> numbers);

  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace wingline
