#include "cache/code/versions.h"

#include <algorithm>
#include <mutex>

#include "cache/store.h"
#include "model/method.h"
#include "model/method_data.h"

namespace bromo::cache {
namespace {

// For each tier and entry.
constexpr ptrdiff_t kMostVersions = 3;

std::mutex mutex;

}  // namespace

Versions& Versions::of(Method& method, Digest list_key) {
  std::unique_ptr<CacheState>& state = method.data().compilation.cache_state;
  std::lock_guard lock(mutex);
  if (state == nullptr) state.reset(new Versions(method, list_key));
  return static_cast<Versions&>(*state);
}

Versions::Versions(Method& method, Digest list_key) {
  std::vector<uint8_t> record = read(RecordKind::kCodeIndex, list_key);
  if (record.empty()) return;
  RecordReader in(record);
  versions_.resize(in.read_number());
  for (Version& version : versions_) {
    version.key = in.read<Digest>();
    version.identity = {.method = &method, .tier = in.read<Tier>(), .is_final = in.read<bool>()};
    if (in.read<bool>()) version.identity.osr_bci = in.read<Bci>();
  }
}

Versions::Offer Versions::offer(FunctionRef<bool(const CodeIdentity&)> is_wanted) {
  Offer offer;
  std::lock_guard lock(mutex);
  for (Tier tier : {Tier::kOptimized, Tier::kQuick}) {
    for (const Version& version : versions_) {
      if (version.identity.tier != tier || version.is_taken) continue;
      if (!is_wanted(version.identity)) continue;
      offer.is_worth_asking_again = true;
      if (!version.obstacle.is_still_there()) offer.candidates.push_back(version);
    }
  }
  return offer;
}

void Versions::note_obstacle(Digest key, const Obstacle& obstacle) {
  std::lock_guard lock(mutex);
  auto version = std::ranges::find(versions_, key, &Version::key);
  if (version != versions_.end()) version->obstacle = obstacle;
}

bool Versions::take(Digest key) {
  std::lock_guard lock(mutex);
  auto version = std::ranges::find(versions_, key, &Version::key);
  return version != versions_.end() && !std::exchange(version->is_taken, true);
}

// Drops the oldest that this run could not use, or else the oldest.
void Versions::make_room_for(const CodeIdentity& identity) {
  auto is_alike = [&](const Version& version) {
    return version.identity.tier == identity.tier && version.identity.osr_bci == identity.osr_bci;
  };
  if (std::ranges::count_if(versions_, is_alike) < kMostVersions) return;
  auto victim = std::ranges::max_element(versions_, {}, [&](const Version& version) {
    return std::tuple(is_alike(version), !version.is_taken, &version);
  });
  versions_.erase(victim);
}

RecordWriter Versions::add(Digest key, const CodeIdentity& identity) {
  std::lock_guard lock(mutex);
  std::erase_if(versions_, [&](const Version& version) { return version.key == key; });
  make_room_for(identity);
  versions_.insert(versions_.begin(), {{key, identity}, true});
  RecordWriter out;
  out.write_number(versions_.size());
  for (const Version& version : versions_) {
    out.write(version.key);
    out.write(version.identity.tier);
    out.write(version.identity.is_final);
    out.write(version.identity.osr_bci.has_value());
    if (version.identity.osr_bci) out.write(*version.identity.osr_bci);
  }
  return out;
}

}  // namespace bromo::cache
