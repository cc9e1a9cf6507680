// Interned strings (JLS 3.10.5): open addressing over weak roots. An entry whose string has died
// stays as a tombstone until the table next fills up and is rebuilt.
#include <bit>
#include <mutex>
#include <vector>

#include "base/digest.h"
#include "base/low_memory.h"
#include "gc/barrier.h"
#include "objects/string_data.h"
#include "objects/strings.h"

namespace bromo {
namespace {

uint32_t hash_of(StringData data) { return static_cast<uint32_t>(digest_of(data.bytes).low); }

class StringTable {
 public:
  Object* find(StringData data) {
    uint32_t hash = hash_of(data);
    std::lock_guard lock(mutex_);
    return find(data, hash);
  }

  Object* find_or_add(Object* string) {
    StringData data = StringData::of(string);
    uint32_t hash = hash_of(data);
    std::lock_guard lock(mutex_);
    if (Object* found = find(data, hash)) return found;
    if (occupied_ >= entries_.size() / 4 * 3) rebuild();
    insert({weak_roots().add(string), hash});
    return string;
  }

 private:
  static constexpr size_t kLeastCapacity = 4096;

  struct Entry {
    Low<Object*> slot;
    uint32_t hash;
  };

  Entry& at(size_t index) { return entries_[index & (entries_.size() - 1)]; }

  Object* find(StringData data, uint32_t hash) {
    if (entries_.empty()) return nullptr;
    for (size_t index = hash; at(index).slot != nullptr; index++) {
      if (at(index).hash != hash) continue;
      Object* string = load_weak_root(at(index).slot);
      if (string != nullptr && StringData::of(string) == data) return string;
    }
    return nullptr;
  }

  void insert(Entry entry) {
    size_t index = entry.hash;
    while (at(index).slot != nullptr) index++;
    at(index) = entry;
    occupied_++;
  }

  void rebuild() {
    std::vector<Entry> live;
    for (Entry entry : entries_) {
      if (entry.slot == nullptr) continue;
      if (*entry.slot == nullptr) {
        weak_roots().remove(entry.slot);
      } else {
        live.push_back(entry);
      }
    }
    entries_.assign(std::max(kLeastCapacity, std::bit_ceil(live.size() * 2)), Entry{});
    occupied_ = 0;
    for (Entry entry : live) insert(entry);
  }

  std::mutex mutex_;  // Never held across a safepoint.
  std::vector<Entry> entries_;
  size_t occupied_ = 0;
};

constinit StringTable table;

}  // namespace

Result<Handle<>> intern_string(Thread& thread, std::string_view text) {
  if (is_ascii(text)) {
    if (Object* found = table.find({text, true})) return thread.handle(found);
  }
  Handle<> string = BROMO_TRY(new_string(thread, text));
  *string.slot() = table.find_or_add(string.get());
  return string;
}

Handle<> intern_string(Thread& thread, Handle<> string) {
  return thread.handle(table.find_or_add(string.get()));
}

}  // namespace bromo
