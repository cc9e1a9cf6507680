// Calls of library routines: the C++ functions that stand in for methods of the JDK.
#include <map>
#include <mutex>

#include "compiler/intrinsics/intrinsics.h"
#include "runtime/method_entry.h"

namespace bromo::ir {
namespace {

Helper helper_for(const LibraryRoutine& routine) {
  static std::mutex lock;
  static std::map<Address, Helper> helpers;
  std::lock_guard guard(lock);
  auto [entry, is_new] = helpers.try_emplace(routine.function);
  if (is_new) entry->second = register_helper(routine.function, routine.name);
  return entry->second;
}

}  // namespace

Helper routine_of(const Method& method) {
  return helper_for(entry_services.find_library_routine(method));
}

bool call_routine(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  LibraryRoutine routine = entry_services.find_library_routine(call.method);
  Type type = type_of(call.method.return_type);
  // The IR has no type for what is either a reference or a refusal.
  if (!routine.is_direct || type == Type::kReference) {
    emit.arrive(call.ordinary_call);
    return true;
  }
  Node* leaf = call.graph().new_node(Opcode::kCallLeaf, routine.may_decline ? Type::kLong : type,
                                     call.arguments);
  leaf->helper = helper_for(routine);
  Node* result = emit.add(leaf);
  if (routine.may_decline) {
    call.require_done(
        {Condition::kNotEqual, result, call.graph().constant(Type::kLong, Outcome::kDeclinedBits)});
  }
  if (type == Type::kVoid) return true;
  return call.give(routine.may_decline ? emit.convert(type, result) : result);
}

}  // namespace bromo::ir
