#include "render/stage.hpp"

#include <cmath>
#include <utility>

#include "sim/core/error.hpp"

namespace wingline {
namespace {

constexpr double kStopsAtFullFlash = 1.2;

/// Records with finite fields; `expected` of them, if that is not 0.
template <class Record>
std::vector<Record> read(const TrackReader& track, const std::string& group,
                         std::size_t expected = 0, std::size_t first = 0, std::size_t count = 0) {
  std::vector<Record> records = track.records<Record>(group, first, count);
  if (expected != 0 && records.size() != expected) track.refuse(group, "has the wrong shape");
  for_each_field<Record>([&](const auto& field) {
    Eigen::Array<double, kWidth<ValueOf<decltype(field)>>, 1> numbers;
    for (const Record& record : records) {
      flatten(record.*field.member, numbers.data());
      if (!numbers.allFinite()) track.refuse(group + "/" + field.name, "is not finite");
    }
  });
  return records;
}

template <class Entry>
Palette<Entry> read_palette(const TrackReader& track, const std::string& group) {
  Palette<Entry> palette;
  std::ranges::copy(read<Entry>(track, group, palette.entries.size()), palette.entries.begin());
  return palette;
}

void apply_pin(const std::string& name, std::vector<double> values, Light& light, Grade& grade) {
  bool known = false;
  std::string names;
  const auto offer = [&]<class T>(const char* setting, T& target, Range range) {
    names += text(names.empty() ? "" : ", ", setting);
    if (name != setting) return;
    known = true;
    if (values.size() == 1) values.resize(kWidth<T>, values[0]);
    if (values.size() != kWidth<T> || !std::ranges::all_of(values, [&](double value) {
          return value >= range.least && value <= range.most;
        })) {
      throw Error("the pin '", name, "' takes ",
                  kWidth<T> > 1 ? "one or three numbers" : "one number", " from ", range.least,
                  " to ", range.most);
    }
    target = unflatten<T>(values.data());
  };
  for_each_field<Grade>(
      [&](const auto& field) { offer(field.name, grade.*field.member, grade_range(field.name)); });
  offer("bloom", light.bloom, {0, 10});
  offer("flare", light.flare, {0, 10});
  if (!known) throw Error("'", name, "' cannot be pinned; the settings are: ", names);
}

}  // namespace

Stage::Stage(const std::filesystem::path& track, Inspection inspection)
    : track_(track),
      inspection_(std::move(inspection)),
      strikes_(read<Strike>(track_, "/sky/strikes")),
      shafts_(read<RainShaft>(track_, "/sky/shafts")),
      light_(read_palette<Light>(track_, "/sky/light")),
      grade_(read_palette<Grade>(track_, "/camera/grade")) {
  const double level = inspection_.flash_level.value_or(0);
  if (!(level >= 0 && level <= 1))
    throw Error("the flash level is ", level, "; it must be from 0 to 1");
  if (track_.has("/birds/name")) {
    read_hall();
  } else if (track_.has("/swarm/name")) {
    read_farm();
  } else {
    site_ = read<Site>(track_, "/site", 1)[0];
    outlines_ = read<Outline>(track_, "/aircraft/outline");
    if (outlines_.empty()) track_.refuse("/aircraft/outline", "is empty");
  }
  std::ignore = moment(0);  // so that a wrong pin is refused before any work
}

void Stage::read_hall() {
  traits_ = read<BirdTraits>(track_, "/birds");
  hall_ = read<Hall>(track_, "/hall", 1)[0];
  solids_ = read<Solid>(track_, "/hall/solids");
  if (traits_.empty()) track_.refuse("/birds", "is empty");
  // Meshes grow with these.
  const auto huge = [](const Solid& solid) { return solid.half_size.norm() > 200; };
  if (hall_.size.norm() > 400 || std::max(hall_.window_columns, hall_.window_rows) > 100 ||
      solids_.size() > 2000 || std::ranges::any_of(solids_, huge)) {
    track_.refuse("/hall", "is larger than any scenario's");
  }
}

void Stage::read_farm() {
  farm_ = read<Farm>(track_, "/farm", 1)[0];
  const double longest = std::max(farm_.width, farm_.length);
  if (!(std::min({farm_.width, farm_.length, farm_.patch}) > 0 && longest < 1e4 &&
        longest < 4096 * farm_.patch)) {
    track_.refuse("/farm", "has measures that no scenario could give it");
  }
  patches_ = read<Patch>(track_, "/farm", static_cast<std::size_t>(farm_.rows()) * farm_.columns());
  insect_traits_ = read<InsectTraits>(track_, "/swarm/insects");
}

std::vector<Eigen::Vector3f> Stage::insects(std::size_t frame) const {
  const std::vector<Packing> packings = read<Packing>(track_, "/swarm/insects", 0, frame, 1);
  const std::vector<std::int16_t> offsets = track_.shorts("/swarm/insects/offset", frame, 1);
  if (offsets.empty() || offsets.size() != 3 * insect_traits_.size())
    track_.refuse("/swarm/insects/offset", "has the wrong shape");
  for (const Packing& packing : packings) {
    if (packing.origin.norm() + 6e4 * std::abs(packing.step) > 1e7)
      track_.refuse("/swarm/insects", "lies too far off");
  }
  std::vector<Eigen::Vector3f> places(insect_traits_.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto swarm = static_cast<std::size_t>(insect_traits_[i].swarm);
    if (swarm >= packings.size()) track_.refuse("/swarm/insects/swarm", "names no swarm");
    const Vec3 offset(offsets[3 * i], offsets[3 * i + 1], offsets[3 * i + 2]);
    places[i] = (packings[swarm].origin + packings[swarm].step * offset).cast<float>();
  }
  return places;
}

std::vector<SkyState> Stage::sky(std::size_t first, std::size_t count) const {
  return read<SkyState>(track_, "/sky", count, first, count);
}

std::vector<CameraState> Stage::camera(std::size_t first, std::size_t count) const {
  return read<CameraState>(track_, "/camera", count, first, count);
}

Vec3 Stage::camera_velocity(std::size_t frame) const {
  const std::size_t first = frame > 0 ? frame - 1 : 0;
  const auto near = camera(first, std::min(frame + 2, track_.frame_count()) - first);
  for (std::size_t i = 1; i < near.size(); ++i) {
    if (near[i].shot == near[i - 1].shot) return (near[i].position - near[i - 1].position) * fps();
  }
  return Vec3::Zero();
}

Moment Stage::moment(std::size_t frame) const {
  if (frame >= track_.frame_count()) {
    throw Error("frame ", frame, " is past the track's last, ", track_.frame_count() - 1);
  }
  Moment now;
  now.frame = frame;
  now.time = static_cast<double>(frame) / fps();
  now.camera = camera(frame, 1)[0];
  now.camera_velocity = camera_velocity(frame);
  now.sky = sky(frame, 1)[0];
  now.bodies = outlines_.size();
  const std::size_t past = std::min(frame, static_cast<std::size_t>(kTrailSeconds * fps()));
  if (now.bodies > 0) {
    now.history =
        read<GliderState>(track_, "/aircraft", (past + 1) * now.bodies, frame - past, past + 1);
  }
  if (!traits_.empty()) now.birds = read<BirdState>(track_, "/birds", traits_.size(), frame, 1);

  SkyState& sky = now.sky;
  if (inspection_.flash_level) {
    sky.flash_level = *inspection_.flash_level;
    sky.strobe = sky.flash_level == 1;
  }
  // A forced flash in a film without strikes comes from the middle of the deck.
  now.strike = {0, 0, sky.deck_centre + Vec3::UnitY() * sky.cloud_base, 1, false};
  if (std::cmp_less(sky.strike, strikes_.size()) && sky.strike >= 0)
    now.strike = strikes_[sky.strike];

  // The discharge is a light of its own, so the sun keeps the weather's colour.
  const double lit = sky.flash_level * now.strike.energy;
  const Light calm = light_.at(sky);
  now.light = mix_fields(calm, light_.flash(), lit);
  now.light.sun = calm.sun;
  now.light.cloud_sun = calm.cloud_sun;
  now.light.haze = calm.haze;
  now.flash = light_.flash().sun * lit;
  now.cloud_flash = light_.flash().cloud_sun * lit;
  now.grade = mix_fields(grade_.at(sky), grade_.flash(), sky.flash_level);
  now.stop_down = std::exp2(-kStopsAtFullFlash * sky.flash_level);
  for (const auto& [name, values] : inspection_.pins) apply_pin(name, values, now.light, now.grade);
  return now;
}

}  // namespace wingline
