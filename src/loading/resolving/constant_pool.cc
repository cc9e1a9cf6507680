// Resolves the classes and strings of a constant pool, and remembers what failed.
#include "loading/resolving/constant_pool.h"

#include <mutex>

#include "loading/building/metaspace.h"
#include "loading/failures.h"
#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "loading/resolution.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaField<> cause_field{"java/lang/Throwable", "cause"};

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
// if this one failed. Returns the entry's class, or null if it has none.
Class* settle_class(Thread& thread, Class& from, uint32_t index, Class* found) {
  std::scoped_lock lock(settling_mutex);
  ResolvedEntry& entry = from.resolved[index];
  if (auto* known = entry.load().as<Class>()) return known;
  if (found == nullptr) {
    static_cast<void>(remember_resolution_error(thread, from, index));
    return nullptr;
  }
  if (find_failure(from, FailedStep{index}) != nullptr) return nullptr;
  entry.value.store(pointing_to(found), std::memory_order_release);
  return found;
}

// What an entry of Class::resolved names.
std::string_view entry_name(const ClassShape& shape, uint32_t entry) {
  bool is_call_site = entry >= shape.constant_count();
  CpIndex index =
      is_call_site ? shape.call_sites[entry - shape.constant_count()] : static_cast<CpIndex>(entry);
  switch (shape.tag_at(index)) {
    case CpTag::kClass:
      return shape.class_name_at(index);
    case CpTag::kMethodType:
      return shape.text_at(index);
    case CpTag::kMethodHandle:
      return shape.member_at(shape.method_handle_at(index).member).name;
    case CpTag::kDynamic:
    case CpTag::kInvokeDynamic:
      return shape.dynamic_at(index).name;
    default:
      return shape.member_at(index).name;
  }
}

// A copy has the stack trace of this attempt. The VM cannot know how to copy a program's own error.
Thrown rethrow_copy(Thread& thread, Handle<> error, std::string_view default_message) {
  const Class& cls = *error->cls();
  bool takes_message = cls.find_method("<init>", "(Ljava/lang/String;)V") != nullptr;
  if (!cls.loader->is_boot() || !takes_message) return thread.rethrow(error);
  HandleScope scope(thread);
  Object* message = detail_message(error.get());
  Object* cause = cause_field.get(error);
  return raise_message(thread, {cls.name},
                       message != nullptr ? string_text(message) : std::string(default_message),
                       thread.handle(cause != error.get() ? cause : nullptr));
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

  Class* found = result.ok() ? result.value() : nullptr;
  if (Class* settled = settle_class(thread, from, to_number(index), found)) {
    thread.pending_exception = nullptr;
    return settled;
  }
  if (!result.ok()) return Thrown{};
  BROMO_TRY(rethrow_earlier_resolution_error(thread, from, to_number(index)));
  BROMO_UNREACHABLE();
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

Thrown remember_resolution_error(Thread& thread, Class& from, uint32_t entry) {
  if (!is_pending(thread, Throwable::kLinkageError)) return {};
  if (record_failure(from, FailedStep{entry}, thread.pending_exception)) return {};
  return thread.rethrow(find_failure(from, FailedStep{entry})->throwable);
}

Result<void> rethrow_earlier_resolution_error(Thread& thread, Class& from, uint32_t entry) {
  const Failure* failure = find_failure(from, FailedStep{entry});
  if (failure == nullptr) return {};
  return rethrow_copy(thread, failure->throwable, entry_name(*from.shape, entry));
}

}  // namespace bromo
