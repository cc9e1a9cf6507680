// Each later attempt throws a copy of the error and of its cause, with that attempt's stack trace.
#include "loading/resolving/remembered_errors.h"

#include "loading/failures.h"
#include "loading/loaders/loader_state.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaField<> cause_field{"java/lang/Throwable", "cause"};

// The VM cannot know how to copy a program's own throwable.
RememberedThrowable remember(Class& from, Object* throwable) {
  const Class& cls = *throwable->cls();
  RememberedThrowable remembered{.cls = &cls};
  if (!cls.loader->is_boot() || cls.find_method("<init>", "(Ljava/lang/String;)V") == nullptr) {
    remembered.original = Handle<>(from.storage->roots().add(throwable));
  } else if (Object* message = detail_message(throwable)) {
    remembered.message = string_text(message);
  }
  return remembered;
}

// If making the copy throws, the result is what it threw.
Handle<> recreate_cause(Thread& thread, const RememberedThrowable& cause) {
  if (cause.cls == nullptr || !cause.original.is_null()) return cause.original;
  ThrowableClass type{cause.cls->name};
  (void)(cause.message ? raise_message(thread, type, *cause.message) : raise(thread, type));
  return thread.take_exception();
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

}  // namespace

bool record_resolution_error(Class& from, uint32_t entry, Object* error) {
  Failure failure{.error = remember(from, error)};
  Object* cause = cause_field.get(error);
  if (cause != nullptr && cause != error) failure.cause = remember(from, cause);
  return record_failure(from, FailedStep{entry}, std::move(failure));
}

Thrown remember_resolution_error(Thread& thread, Class& from, uint32_t entry) {
  if (is_pending(thread, Throwable::kLinkageError) &&
      !record_resolution_error(from, entry, thread.pending_exception)) {
    (void)rethrow_earlier_resolution_error(thread, from, entry);
  }
  return {};
}

Result<void> rethrow_earlier_resolution_error(Thread& thread, Class& from, uint32_t entry) {
  const Failure* failure = find_failure(from, FailedStep{entry});
  if (failure == nullptr) return {};
  const RememberedThrowable& error = failure->error;
  if (!error.original.is_null()) return thread.rethrow(error.original);
  HandleScope scope(thread);
  std::string_view message = error.message ? *error.message : entry_name(*from.shape, entry);
  return raise_message(thread, {error.cls->name}, message, recreate_cause(thread, failure->cause));
}

}  // namespace bromo
