// What has gone wrong with a class and must go wrong in the same way ever after. Failures are rare,
// so they are kept in one table and take no room in a Class. Thread-safe; no safepoints.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/class.h"
#include "threads/handle.h"

namespace bromo {

// An index into Class::resolved, or one of these.
enum class FailedStep : uint32_t { kNestHost = UINT32_MAX - 1, kInitialization = UINT32_MAX };

// A throwable's backtrace keeps every class on that stack loaded. So where the VM can make another
// like it, only its class and message are kept.
struct RememberedThrowable {
  const Class* cls = nullptr;  // Null if there was none.
  std::optional<std::string> message;
  Handle<> original;  // Null if it can be made again.
};

// Its handles are roots of the failed class's storage.
struct Failure {
  std::string note;          // What a later error will say of a nest host or an initialiser.
  Handle<> trace_or_thrown;  // An initialiser's: what it threw only if no trace could be made.
  RememberedThrowable error, cause;  // Of a resolution.
};

// False if that step had failed before, in which case the first failure is kept.
bool record_failure(const Class& cls, FailedStep step, Failure failure);
// Null if the step has not failed. The result lasts as long as the class.
const Failure* find_failure(const Class& cls, FailedStep step);

void forget_dead_failures();

}  // namespace bromo
