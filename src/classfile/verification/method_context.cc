#include "classfile/verification/method_context.h"

namespace bromo::verification {

bool MethodContext::reject(Problem problem) {
  if (has_failed()) return false;
  problem.bci = bci;
  if (problem.current) problem.current = copy_of(*problem.current);
  problem_ = std::move(problem);
  return false;
}

bool MethodContext::reject(std::string_view headline) {
  return reject(Problem{std::string(headline)});
}

bool MethodContext::reject_format(std::string_view message) {
  return reject({.headline = std::string(message), .kind = Verdict::Kind::kClassFormatError});
}

bool MethodContext::check_memory() {
  constexpr size_t kLimit = 256 * kMB;
  return arena.reserved_bytes() + types.bytes_used() < kLimit ||
         reject("Method is too complex to verify");
}

}  // namespace bromo::verification
