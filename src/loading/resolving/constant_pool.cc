// Resolves the classes and strings of a constant pool.
#include "loading/resolving/constant_pool.h"

#include <mutex>

#include "loading/building/metaspace.h"
#include "loading/failures.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "loading/resolving/remembered_errors.h"
#include "objects/strings.h"

namespace bromo {
namespace {

std::mutex allocation_mutex, settling_mutex;

Resolution pointing_to(const void* target) {
  return {.target = static_cast<uint32_t>(address_of(target))};
}

Result<Class*> load_and_check(Thread& thread, Class& from, CpIndex index) {
  // This is the only way to name a hidden class.
  if (index == from.shape->this_class) return &from.original();
  Class* cls = BROMO_TRY(load_class(thread, *from.loader, from.shape->class_name_at(index)));
  HandleScope scope(thread);
  BROMO_TRY(check_package_access(thread, *from.loader, *cls, protection_domain_of(thread, from)));
  BROMO_TRY(check_class_access(thread, from, *cls));
  return cls;
}

// Of threads that race to resolve an entry, the first to get here decides for all. `found` is null
// if this one has a LinkageError pending. Returns whether it was the first.
bool settle_class(Thread& thread, Class& from, uint32_t index, Class* found) {
  std::scoped_lock lock(settling_mutex);
  ResolvedEntry& entry = from.resolved[index];
  if (entry.load().target != 0 || find_failure(from, FailedStep{index}) != nullptr) return false;
  if (found == nullptr) return record_resolution_error(from, index, thread.pending_exception);
  entry.value.store(pointing_to(found), std::memory_order_release);
  return true;
}

}  // namespace

Result<ResolvedEntry*> resolved_entries(Thread& thread, Class& cls) {
  if (ResolvedEntry* entries = cls.resolved.load_acquire()) return entries;
  size_t count = cls.shape->constant_count() + cls.shape->call_sites.size();
  std::scoped_lock lock(allocation_mutex);
  if (cls.resolved == nullptr) {
    cls.resolved.store_release(
        BROMO_TRY(allocate_metadata<ResolvedEntry>(thread, *cls.storage, count)).data());
  }
  return cls.resolved.get();
}

Result<Class*> resolve_class(Thread& thread, Class& from, CpIndex index) {
  ResolvedEntry& entry = BROMO_TRY(resolved_entries(thread, from))[to_number(index)];
  if (auto* known = entry.load().as<Class>()) return known;
  BROMO_TRY(rethrow_earlier_resolution_error(thread, from, to_number(index)));
  Result<Class*> result = load_and_check(thread, from, index);
  if (!result.ok() && !is_pending(thread, Throwable::kLinkageError)) return Thrown{};
  Class* found = result.ok() ? result.value() : nullptr;
  if (settle_class(thread, from, to_number(index), found)) return result;
  thread.pending_exception = nullptr;
  return resolve_class(thread, from, index);  // Finds what the first thread left.
}

Result<Handle<>> resolve_string(Thread& thread, Class& from, CpIndex index) {
  ResolvedEntry& entry = BROMO_TRY(resolved_entries(thread, from))[to_number(index)];
  Resolution known = entry.load();
  if (known.target != 0) return Handle<>(known.as<Object*>());
  HandleScope scope(thread);
  Handle<> string = BROMO_TRY(intern_string(thread, from.shape->text_at(index)));
  Object** slot = from.storage->roots().add(string.get());
  if (entry.value.compare_exchange_strong(known, pointing_to(slot))) return Handle<>(slot);
  from.storage->roots().remove(slot);
  return Handle<>(known.as<Object*>());
}

}  // namespace bromo
