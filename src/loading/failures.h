// What has gone wrong with a class and must go wrong in the same way ever after. Failures are rare,
// so they are kept in one table and take no room in a Class. Thread-safe; no safepoints.
#pragma once

#include <cstdint>
#include <string>

#include "model/class.h"
#include "threads/handle.h"

namespace bromo {

// An index into Class::resolved, or one of these.
enum class FailedStep : uint32_t { kNestHost = UINT32_MAX - 1, kInitialization = UINT32_MAX };

struct Failure {
  Handle<> throwable;  // May be null.
  std::string note;
};

// False if that step had failed before, in which case the first failure is kept.
bool record_failure(Class& cls, FailedStep step, Object* throwable, std::string note = {});
// Null if the step has not failed. The result lasts as long as the class.
const Failure* find_failure(const Class& cls, FailedStep step);

void forget_dead_failures();

}  // namespace bromo
