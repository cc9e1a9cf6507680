// Intrinsics: methods of the JDK whose calls the builder replaces with IR of its own.
//
//   bool length(IntrinsicCall& call) {
//     call.require_non_null(call.argument(0));
//     return call.give(array_length(call.emit, call.argument(0)));
//   }
//
// An intrinsic handles the usual case and throws nothing. For the rest it falls back on the method
// itself, so all that it requires must come before its first side effect.
#pragma once

#include <span>
#include <string_view>

#include "compiler/builder/heap_access.h"
#include "compiler/facts.h"

namespace bromo::ir {

struct IntrinsicCall {
  // A receiver is argument 0, and is not null.
  Node* argument(size_t index) const { return arguments[index]; }
  Graph& graph() const { return emit.graph(); }
  Node* zero() const { return graph().int_constant(0); }
  // The address of the running Thread.
  Node* thread() const { return emit.add(graph().new_node(Opcode::kCurrentThread, Type::kLong)); }

  // For a test that hardly ever fails. The first failure deoptimises.
  void require(Test test);
  void require_non_null(Node* object) { require({Condition::kNotEqual, object, graph().null()}); }
  // The same for the test that a leaf has done its work, which the method would then do again.
  void require_done(Test test);
  // For a test that often fails.
  void expect(Test test, float probability);
  // Returns true.
  bool give(Node* value);
  bool give(Join& values);

  Emitter& emit;
  Facts& facts;
  Method& method;
  std::span<Node*> arguments;
  FunctionRef<FrameState*()> state;  // From before the call.
  bool has_failed_before;
  std::span<Method* const> callers;  // As far as they are being inlined, innermost first.
  Node* result = nullptr;
  Join ordinary_call;
};

// Returns false, having caused no side effect, to leave this call alone.
using Intrinsic = bool (*)(IntrinsicCall& call);

struct IntrinsicMethod {
  std::string_view name;        // Empty matches any,
  std::string_view descriptor;  // and this any that starts with it.
  Intrinsic intrinsic;
};

struct IntrinsicClass {
  std::string_view name;
  std::span<const IntrinsicMethod> methods;
};

// Null if the method has none.
Intrinsic find_intrinsic(const Method& method);

// For a method that has a library routine: calls that, and never inlines the method's own code.
bool call_routine(IntrinsicCall& call);
Helper routine_of(const Method& method);

// One for each file of intrinsics.
std::span<const IntrinsicClass> number_intrinsics();
std::span<const IntrinsicClass> object_intrinsics();
std::span<const IntrinsicClass> thread_intrinsics();
std::span<const IntrinsicClass> array_copy_intrinsics();
std::span<const IntrinsicClass> sorting_intrinsics();
std::span<const IntrinsicClass> unsafe_intrinsics();
std::span<const IntrinsicClass> string_intrinsics();

}  // namespace bromo::ir
