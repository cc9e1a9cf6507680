// The interpreter: one piece of machine code per opcode, each ending in a jump through a table to
// the next. It is meant for code that runs a few times, so it is small and quick to generate.
//
// The frame is that of arch/frame_layout.h. The whole operand stack is in memory, and an int is
// always stored as a full slot, so that a later load never waits for a partial store.
// An instruction whose operand is not resolved yet has the runtime link it, and starts again.
#pragma once

#include "classfile/opcode_table.h"
#include "x64/object_emitter.h"
#include "x64/stubs/argument_frame.h"

namespace bromo {

class InterpreterGenerator : private MacroAssembler {
 public:
  InterpreterGenerator();
  void generate();

 private:
  // generator.cc: dispatch, and the paths that many instructions share.
  void begin(Op op);
  void next();  // Goes on to the instruction after the one begun.
  void dispatch(int distance);
  void dispatch_unwatched();
  void emit_shared_paths();
  void emit_watching();
  void restore_registers();
  void save_position();
  template <typename Function>
  void call_out(Function* function) {
    save_position();
    call_runtime(function);
  }
  void load_method(const Reg64& destination);
  void load_u2(const Reg64& destination, int offset);
  void load_s4(const Reg64& destination, const RegExp& address);
  void push_value(const Reg64& value, int slots);
  void pop_value(const Reg64& value, int slots);
  void check_null(const Reg64& object);
  void load_resolution();
  void require_ready(Op op, const Label& otherwise);
  void require_initialized(const Reg64& cls);

  // stack_instructions.cc
  void emit_constants();
  void emit_ldc(Op op);
  void emit_local_accesses();
  void emit_wide();
  void access_local(Op op, const RegExp& local);
  void emit_shuffles();

  // arithmetic_instructions.cc
  void emit_integer_arithmetic(bool is_long);
  void emit_division(Op op, bool is_long, const Reg64& result);
  void emit_float_arithmetic(bool is_double);
  void emit_conversions();
  void emit_comparisons();
  void emit_float_comparison(Op op, bool is_double, int if_unordered);

  // branch_instructions.cc
  void emit_branches();
  void emit_conditional_branch(Op op, int condition);
  void take_branch();
  void load_switch_table();
  void emit_tableswitch();
  void emit_lookupswitch();

  // memory_instructions.cc
  void emit_array_accesses();
  void check_element(int depth);
  void check_array_store();
  void emit_field_access(Op op);
  void push_from(const RegExp& address, BasicType type);
  void store_to(const RegExp& address, BasicType type);

  // object_instructions.cc
  void emit_allocations();
  void emit_type_tests();
  void emit_monitors();

  // call_instructions.cc
  void emit_method_entry();
  void emit_returns();
  void narrow_result();
  void emit_method_exit();
  void emit_invokes();
  void emit_virtual_invoke(Op op, const Label& not_ready);
  void check_special_receiver();
  void load_receiver(const Reg64& method);
  void push_appendix();
  void emit_call(Label& start, Label& resume, int instruction_length);

  // These two survive calls to the runtime, and are reloaded after calls to Java.
  const Reg64 bytecode_ = r13;  // The current instruction.
  const Reg64 resolved_ = r14;  // Class::resolved of the method's class.

  ObjectEmitter objects_{*this};
  Address* table_;
  Op op_{};

  Label entry_;
  Label resume_at_bytecode_, resume_at_handler_;
  Label call_, resume_after_call_;            // For instructions of three bytes,
  Label long_call_, resume_after_long_call_;  // and of five. The Method is in rax.
  Label link_, call_special_;
  Label watching_all_, watching_chosen_;
  Label backward_branch_;
  Label throw_null_pointer_, throw_out_of_bounds_;
};

}  // namespace bromo
