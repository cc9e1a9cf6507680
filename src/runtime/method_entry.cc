#include "runtime/method_entry.h"

#include <optional>

#include "classfile/instruction.h"
#include "code/stubs.h"
#include "loading/life_cycle.h"
#include "loading/resolution.h"
#include "model/versions.h"
#include "objects/exceptions.h"
#include "runtime/continuations/switching_methods.h"
#include "runtime/stack_overflow.h"
#include "runtime/stepping.h"
#include "threads/agent_events.h"
#include "threads/frame.h"

namespace bromo {

EntryServices entry_services;

namespace {

Result<Address> require_code(Thread& thread, Address code) {
  if (code != 0) return code;
  return raise_message(thread, Throwable::kInternalError, "Out of space in the code cache");
}

struct CallingInstruction {
  Class& holder;
  Instruction instruction;
};

// Empty unless the call was made by an `invoke` that names a method.
std::optional<CallingInstruction> calling_instruction(Thread& thread) {
  JavaFrames frames(thread);
  frames.next();
  if (frames.done() || frames.frame().kind() == CodeKind::kNative) return std::nullopt;
  Method& caller = frames.method();
  Instruction instruction(caller.shape->code.span(), frames.bci());
  if (!is_between(instruction.op(), Op::kInvokevirtual, Op::kInvokeinterface)) return std::nullopt;
  return CallingInstruction{*caller.holder, instruction};
}

// A method handle makes its virtual call through a linker.
bool is_virtual(const CallingInstruction& call) {
  if (call.instruction.op() != Op::kInvokestatic)
    return call.instruction.op() == Op::kInvokevirtual;
  return call.holder.shape->member_at(call.instruction.cp_index()).name == "linkToVirtual";
}

Method* resolved_method(const CallingInstruction& call) {
  Resolution resolution = call.holder.resolved[to_number(call.instruction.cp_index())].load();
  return resolution.is_ready_for(call.instruction.op()) ? resolution.as<Method>() : nullptr;
}

// Only `invokeinterface` needs the selected method to be public (JVMS 6.5). For `invokevirtual`,
// the call goes on to the method that the stand-in stands for.
Method* look_past_stand_in(Thread& thread, Method& stand_in) {
  std::optional<CallingInstruction> call = calling_instruction(thread);
  if (!call || !is_virtual(*call)) return &stand_in;
  Method* real = stand_in.holder->find_method(MemberKey(*stand_in.shape));
  Frame::top(thread).at<Low<Method>>(frame_layout::kMethod) = real;
  return real;
}

Thrown fail_selection(Thread& thread, Method& selected) {
  Class& receiver = *pointer_at<Object>(Frame::top(thread).slot(0))->cls();
  std::optional<CallingInstruction> call = calling_instruction(thread);
  Method* resolved = call ? resolved_method(*call) : nullptr;
  return raise_selection_error(thread, receiver, selected, resolved);
}

// Bytecode never reaches a signature-polymorphic declaration. Only reflection and JNI do.
Result<Address> native_entry(Thread& thread, Method& method) {
  if (is_signature_polymorphic(method)) {
    return raise(thread, Throwable::kUnsupportedOperation, "{}.{} cannot be invoked reflectively",
                 method.holder->name.substr(method.holder->name.rfind('/') + 1), method.name());
  }
  if (method.native_function == nullptr) {
    method.native_function = BROMO_TRY(entry_services.find_jni_function(thread, method));
  }
  return require_code(thread, entry_services.jni_wrapper_for(method));
}

Result<Address> ordinary_entry(Thread& thread, Method& method) {
  if (method.is_linker()) return require_code(thread, entry_services.linker_stub_for(method));
  if (method.flags.is_abstract() || method.kind != MethodKind::kDeclared) {
    return fail_selection(thread, method);
  }
  // Reflection and method handles can reach an interface's method before anything has linked it.
  if (!method.holder->is_linked()) BROMO_TRY(link_class(thread, *method.holder));
  if (BuiltinFunction function = entry_services.find_builtin(method)) {
    prepare_to_interpret(method);  // In case it declines.
    return require_code(thread, entry_services.builtin_stub_for(method, function));
  }
  if (switches_continuations(method)) {
    return require_code(thread, entry_services.continuation_stub_for(method));
  }
  if (method.flags.is_native()) return native_entry(thread, method);
  if (method.holder->super == nullptr && method.name() == "<init>") return stubs.construct_object;
  prepare_to_interpret(method);
  return stubs.interpret;
}

Result<Address> first_entry(Thread& thread, Method& method) {
  // A routine that declines this often is worth less than the method's own code, compiled.
  constexpr int32_t kDeclinedCallsBeforeTiering = 10000;
  Address ordinary = BROMO_TRY(ordinary_entry(thread, method));
  LibraryRoutine routine = entry_services.find_library_routine(method);
  if (!routine) return ordinary;
  method.budget = kDeclinedCallsBeforeTiering * kCallCost;
  return require_code(thread, entry_services.routine_stub_for(method, routine, ordinary));
}

void ask_tiering(Thread& thread, Method& method, bool is_first_call) {
  Tiering* tiering = entry_services.tiering;
  if (tiering == nullptr) {
    method.budget = INT32_MAX;
  } else if (is_first_call) {
    tiering->on_first_call(thread, method);
  } else {
    tiering->on_hot_call(thread, method);
  }
}

// The method's entry has been chosen already.
Address traced_entry(Thread& thread, Method& method) {
  if (method.is_linker() || is_replaced(method) || switches_continuations(method))
    return method.entry;
  bool is_finalizable = method.entry == stubs.construct_object &&
                        pointer_at<Object>(Frame::top(thread).slot(0))->cls()->has_finalizer;
  if (is_finalizable) return method.entry;
  agent_events->calling(thread, method);
  if (method.flags.is_native()) return method.entry;
  prepare_to_interpret(method);
  method.budget = std::max(method.budget, kCallCost);
  return stubs.interpret;
}

}  // namespace

Address prepare_entry(Thread& thread, Method* method) {
  if (method->kind == MethodKind::kInaccessible) method = look_past_stand_in(thread, *method);
  size_t slots = method->max_locals + method->max_stack;
  if (!require_stack(thread, slots * frame_layout::kSlotSize - frame_layout::kFirstLocal).ok())
    return 0;
  Address entry = method->entry;
  bool is_first_call = entry == stubs.prepare_entry;
  if (is_first_call) {
    Result<Address> chosen = first_entry(thread, *method);
    if (!chosen.ok()) return 0;
    is_first_call = method->entry.compare_exchange_strong(entry, chosen.value());
  }
  if (is_traced(thread)) return traced_entry(thread, *method);
  bool is_interpreted = method->entry == stubs.interpret;
  bool is_hot =
      method->budget < 0 && (is_interpreted || entry_services.find_library_routine(*method));
  if (is_hot || (is_first_call && is_interpreted)) ask_tiering(thread, *method, is_first_call);
  return method->entry;
}

void prepare_to_interpret(Method& method) { method.resolved = method.holder->resolved; }

void replace_body(Method& body) {
  Method& original = original_method(body);
  if (original.entry == stubs.construct_object) return;  // Finalisation depends on that stub.
  for (Method* old : {&current_body(original), &original}) {
    old->data().replacement = &body;
    old->entry = stubs.call_replacement;
  }
}

void bind_jni_function(Method& method, void* function) {
  if (entry_services.find_builtin(method) != nullptr || is_replaced(method)) return;
  if (function == nullptr) method.entry = stubs.prepare_entry;
  method.native_function = function;
}

}  // namespace bromo
