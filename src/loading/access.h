// The access rules of JVMS 5.4.4, as questions. resolution.h has the checks that throw.
#pragma once

#include <cstdint>
#include <string>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

enum class ClassAccess : uint8_t { kAllowed, kNotPublic, kModuleNotRead, kPackageNotExported };

// An array class is as accessible as its element. Never reaches a safepoint.
ClassAccess class_access(const Class& accessor, const Class& cls);
// Why the module system refuses `cls` to `accessor`, for an IllegalAccessError.
std::string module_access_message(Thread& thread, const Class& accessor, const Class& cls,
                                  ClassAccess refusal);

// For a member that `holder` declares, reached through the class `named`. May load nest hosts.
Result<bool> can_access_member(Thread& thread, Class& accessor, const Class& named, Class& holder,
                               AccessFlags flags);
Result<bool> are_nestmates(Thread& thread, Class& a, Class& b);

}  // namespace bromo
