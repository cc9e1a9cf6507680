#include "service/jvmti/heap/tag_table.h"

#include "gc/barrier.h"
#include "threads/monitor.h"

namespace bromo::jvmti {

TagTable::Entries::iterator TagTable::find(Object* object) {
  for (auto [each, end] = entries_.equal_range(header::hash_of(object->header())); each != end;
       ++each) {
    if (*each->second.slot == object) return each;
  }
  return entries_.end();
}

int64_t TagTable::get(Object* object) {
  const std::scoped_lock lock(mutex_);
  const auto found = find(object);
  return found == entries_.end() ? 0 : found->second.tag;
}

void TagTable::set(Thread& thread, Object* object, int64_t tag) {
  const std::scoped_lock lock(mutex_);
  const auto found = find(object);
  if (found == entries_.end()) {
    if (tag != 0)
      entries_.emplace(identity_hash(thread, object), Entry{weak_roots().add(object), tag});
  } else if (tag != 0) {
    found->second.tag = tag;
  } else {
    weak_roots().remove(found->second.slot);
    entries_.erase(found);
  }
}

void TagTable::for_each(FunctionRef<void(Object*, int64_t)> visit) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [hash, entry] : entries_) {
    if (Object* object = load_weak_root(entry.slot)) visit(object, entry.tag);
  }
}

std::vector<int64_t> TagTable::take_freed() {
  const std::scoped_lock lock(mutex_);
  std::vector<int64_t> tags;
  std::erase_if(entries_, [&](const auto& each) {
    if (*each.second.slot != nullptr) return false;
    tags.push_back(each.second.tag);
    weak_roots().remove(each.second.slot);
    return true;
  });
  return tags;
}

void TagTable::clear() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [hash, entry] : entries_) weak_roots().remove(entry.slot);
  entries_.clear();
}

bool TagTable::is_empty() {
  const std::scoped_lock lock(mutex_);
  return entries_.empty();
}

}  // namespace bromo::jvmti
