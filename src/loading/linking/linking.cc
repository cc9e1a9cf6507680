// Linking (JVMS 5.4). Verification runs Java code, so racing threads each verify with no claim on
// the class; only one then prepares it.
#include <mutex>

#include "gc/barrier.h"
#include "loading/life_cycle.h"
#include "loading/linking/class_claim.h"
#include "loading/linking/dispatch_tables.h"
#include "loading/linking/verification.h"
#include "loading/loading_totals.h"
#include "loading/resolving/constant_pool.h"
#include "loading/stack_depth.h"
#include "objects/boxes.h"
#include "objects/strings.h"
#include "threads/agent_events.h"

namespace bromo {

void (*on_class_linked)(Thread& thread, Class& cls) = nullptr;

namespace {

std::mutex subclasses_mutex;

// JVMS 4.7.2.
Result<void> assign_constant_value(Thread& thread, const Field& field) {
  Class& cls = *field.holder;
  CpIndex index = field.shape->constant_value;
  if (field.type == BasicType::kReference) {
    HandleScope scope(thread);
    Handle<> string = BROMO_TRY(intern_string(thread, cls.shape->text_at(index)));
    store_field(cls.mirror(), field.offset, string.get());
  } else {
    store_primitive(&cls.mirror()->field<uint8_t>(field.offset),
                    {field.type, cls.shape->number_at(index)});
  }
  return {};
}

void add_to_superclass(Class& cls) {
  if (cls.super == nullptr || cls.is_interface()) return;
  std::scoped_lock lock(subclasses_mutex);
  cls.next_sibling = cls.super->first_subclass;
  cls.super->first_subclass.store_release(&cls);
}

Result<void> prepare(Thread& thread, Class& cls) {
  const LoadingTimer timer(loading_totals.preparing);
  BROMO_TRY(resolved_entries(thread, cls));
  BROMO_TRY(link_dispatch_tables(thread, cls));
  for (const Field& field : cls.fields) {
    if (field.shape->constant_value != CpIndex{0}) BROMO_TRY(assign_constant_value(thread, field));
  }
  add_to_superclass(cls);
  if (on_class_linked != nullptr) on_class_linked(thread, cls);
  return {};
}

Result<void> link_supertype(Thread& thread, Class* supertype) {
  if (supertype == nullptr || supertype->is_linked()) return {};
  BROMO_TRY(check_stack_depth(thread));
  return link_class(thread, *supertype);
}

}  // namespace

Result<void> link_class(Thread& thread, Class& cls) {
  if (cls.is_linked()) return {};
  BROMO_TRY(link_supertype(thread, cls.super));
  for (Class* interface : cls.interfaces) BROMO_TRY(link_supertype(thread, interface));
  if (cls.needs_verification) BROMO_TRY(verify(thread, cls));
  if (!claim_class(thread, cls, ClassState::kLoaded, ClassState::kLoaded)) return {};
  Result<void> prepared = prepare(thread, cls);
  release_class(thread, cls, prepared.ok() ? ClassState::kLinked : ClassState::kLoaded);
  if (prepared.ok() && agent_events != nullptr) agent_events->class_prepared(thread, cls);
  return prepared;
}

}  // namespace bromo
