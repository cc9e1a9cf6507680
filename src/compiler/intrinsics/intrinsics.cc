#include "compiler/intrinsics/intrinsics.h"

#include <unordered_map>

#include "base/options.h"
#include "base/text.h"
#include "runtime/method_entry.h"

namespace bromo::ir {
namespace {

constexpr float kAlmostAlways = 0.99F;

using MethodsByClass = std::unordered_multimap<std::string_view, std::span<const IntrinsicMethod>>;

MethodsByClass gather() {
  MethodsByClass methods;
  for (std::span<const IntrinsicClass> group : {
           number_intrinsics(),
           object_intrinsics(),
           thread_intrinsics(),
           array_copy_intrinsics(),
           sorting_intrinsics(),
           unsafe_intrinsics(),
           string_intrinsics(),
       }) {
    for (const IntrinsicClass& cls : group) methods.emplace(cls.name, cls.methods);
  }
  return methods;
}

void guard_or_branch(IntrinsicCall& call, Test test, Trap trap) {
  if (call.has_failed_before) return call.expect(test, kAlmostAlways);
  call.emit.guard(test, trap, call.state);
}

}  // namespace

void IntrinsicCall::require(Test test) { guard_or_branch(*this, test, {TrapReason::kIntrinsic}); }

void IntrinsicCall::require_done(Test test) {
  guard_or_branch(*this, test, {.reason = TrapReason::kIntrinsic, .needs_failure = true});
}

void IntrinsicCall::expect(Test test, float probability) {
  emit.expect(test, probability, ordinary_call);
}

bool IntrinsicCall::give(Node* value) {
  result = value;
  return true;
}

bool IntrinsicCall::give(Join& values) {
  std::span<Node*> merged = emit.bind(values);
  return give(merged.empty() ? nullptr : merged[0]);
}

Intrinsic find_intrinsic(const Method& method) {
  if (!method.holder->is_trusted || method.holder->is_version()) return nullptr;
  // The builtins tell agents of what they allocate.
  if (options().debuggable && lists_word("clone newArray allocateInstance", method.name())) {
    return nullptr;
  }
  static const MethodsByClass kMethods = gather();
  for (auto [each, end] = kMethods.equal_range(method.holder->name); each != end; ++each) {
    for (const IntrinsicMethod& candidate : each->second) {
      if ((candidate.name.empty() || candidate.name == method.name()) &&
          method.descriptor().starts_with(candidate.descriptor)) {
        return candidate.intrinsic;
      }
    }
  }
  return entry_services.find_library_routine(method) ? call_routine : nullptr;
}

}  // namespace bromo::ir
