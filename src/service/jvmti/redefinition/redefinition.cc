#include "service/jvmti/redefinition/redefinition.h"

#include "loading/building/new_version.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "model/versions.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "runtime/compiled/code_registry.h"
#include "runtime/method_entry.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/debugging/watches.h"
#include "service/jvmti/redefinition/comparison.h"
#include "service/jvmti/redefinition/transformation.h"

namespace bromo::jvmti {
namespace {

constinit JavaField<int32_t> redefinition_count{"java/lang/Class", "classRedefinedCount"};

struct Change {
  Class* version = nullptr;
  TransformedFile file;
};

jvmtiError pending_error(const Thread& thread) {
  if (is_pending(thread, Throwable::kUnsupportedClassVersionError))
    return JVMTI_ERROR_UNSUPPORTED_VERSION;
  if (is_pending(thread, Throwable::kClassFormatError)) return JVMTI_ERROR_INVALID_CLASS_FORMAT;
  if (is_pending(thread, Throwable::kOutOfMemoryError)) return JVMTI_ERROR_OUT_OF_MEMORY;
  return JVMTI_ERROR_FAILS_VERIFICATION;
}

// All that can fail, or run Java code, and none of which changes the class.
jvmtiError prepare(Thread& thread, const Redefinition& redefinition, Change& change) {
  Class& cls = *redefinition.cls;
  const HandleScope scope(thread);
  const std::vector<uint8_t> base =
      redefinition.bytes ? std::vector<uint8_t>() : retransformation_base(cls);
  std::span<const uint8_t> bytes = redefinition.bytes.value_or(base);
  change.file = transform_class_file(
      thread,
      {*cls.loader, cls.name, protection_domain_of(thread, cls), bytes, &cls, !redefinition.bytes});
  if (!change.file.bytes.empty()) bytes = change.file.bytes;

  Result<Shape> shape = parse_version(thread, cls, bytes);
  if (!shape.ok()) return pending_error(thread);
  BROMO_JVMTI_TRY(check_compatibility(*cls.shape, *shape.value()));
  if (!link_class(thread, cls).ok()) return pending_error(thread);
  change.version = build_version(thread, cls, std::move(shape).value()).value_or(nullptr);
  return change.version != nullptr ? kOk : pending_error(thread);
}

// A method that did not change keeps its code, its profile and its call sites.
std::vector<Method*> changed_bodies(Class& version) {
  std::vector<Method*> bodies;
  for (Method& body : version.methods) {
    const Method& old = current_body(original_method(body));
    if (!is_same_body(*old.holder->shape, *old.shape, *version.shape, *body.shape))
      bodies.push_back(&body);
  }
  return bodies;
}

// The class library drops what it has cached of a class, inherited members too, when this changes.
void count_redefinition(Class& cls) {
  redefinition_count.set(cls.mirror(), redefinition_count.get(cls.mirror()) + 1);
  for (Class* subclass = cls.first_subclass; subclass != nullptr;
       subclass = subclass->next_sibling) {
    count_redefinition(*subclass);
  }
}

void commit(const WorldStopped& pause, std::span<const Change> changes) {
  for (const Change& change : changes) {
    Class& cls = change.version->original();
    clear_breakpoints_in(pause, cls);
    cls.latest = change.version;
    keep_retransformation_base(cls, change.file);
    for (Method* body : changed_bodies(*change.version)) replace_body(*body);
    count_redefinition(cls);
  }
  invalidate_barred_code(pause);
}

}  // namespace

jvmtiError redefine_classes(Thread& thread, std::span<const Redefinition> redefinitions) {
  for (const Redefinition& each : redefinitions) {
    if (!is_modifiable(*each.cls)) return JVMTI_ERROR_UNMODIFIABLE_CLASS;
    (void)thread.handle(each.cls->mirror());  // The agent's reference may be weak.
  }
  std::vector<Change> changes(redefinitions.size());
  for (size_t i = 0; i < changes.size(); i++)
    BROMO_JVMTI_TRY(prepare(thread, redefinitions[i], changes[i]));
  for (const Change& change : changes)
    allow_for_transformation(thread, change.version->original(), change.file);
  commit(WorldStopped(thread), changes);
  return kOk;
}

}  // namespace bromo::jvmti
