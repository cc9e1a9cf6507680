// The fast paths of operations on objects, written once for the interpreter and the compiler.
//
// Each may use the scratch register and the flags, and changes no other register than its results
// and `temp`, which must differ from its inputs. Of a constant class it reads only what follows
// from the class's fingerprint. Objects are not null. Control falls through on success.
#pragma once

#include "base/function_ref.h"
#include "model/class.h"
#include "x64/macro_assembler.h"

namespace bromo {

// A class that is either known now or in a register.
class ClassOperand {
 public:
  ClassOperand(const Class& cls) : constant_(&cls) {}
  ClassOperand(const Reg64& reg) : register_(reg) {}

  const Class* constant() const { return constant_; }
  const Reg64& reg() const { return register_; }

 private:
  const Class* constant_ = nullptr;
  Reg64 register_;
};

class ObjectEmitter {
 public:
  explicit ObjectEmitter(MacroAssembler& masm) : masm_(masm) {}

  // The first instruction of these two is the access, so it can serve as a null check.
  void load_class(const Reg64& result, const Reg64& object);
  void load_reference(const Reg64& result, const RegExp& slot);

  // A store is `before_store`, the access, then `after_store`. With a snapshot barrier
  // (gc/barrier.h) the first of them may read the slot, so the access is no null check.
  void store_reference(const RegExp& slot, const Reg64& value);
  void compress(const Reg64& result, const Reg64& value);
  void before_store(const RegExp& slot);
  void after_store(const RegExp& slot);
  // For the referent of a java.lang.ref.Reference that was just loaded.
  void keep_alive(const Reg64& object);

  // `result` differs from the inputs, which are intact at `slow`. A negative length goes there too.
  void allocate_instance(const Reg64& result, ClassOperand cls, const Label& slow);
  void allocate_array(const Reg64& result, ClassOperand cls, BasicType element, const Reg32& length,
                      const Label& slow);
  void allocate_array(const Reg64& result, const Class& cls, int32_t length, const Label& slow);

  void check_subtype(const Reg64& cls, ClassOperand super, const Reg64& temp, const Label& fail);
  // Leaves in `result` the dispatch table that `cls` has for `interface`.
  void load_interface_table(const Reg64& result, const Reg64& cls, ClassOperand interface,
                            const Label& fail);
  // The steps of a search among a class's supertypes, for code that keeps only the first in line.
  // That one sets the zero flag if it finds `super`.
  void probe_first(const Reg64& table, const Reg64& cls, ClassOperand super);
  void probe_rest(const Reg64& table, const Reg64& cls, ClassOperand super, const Label& fail);
  void load_probed_methods(const Reg64& table);
  static RegExp vtable(const Reg64& cls) { return cls + sizeof(Class); }
  // Selects for the resolved method in `method`, however it is dispatched, and leaves that in place
  // at `fail`, where the class does not implement its interface.
  void select_method(const Reg64& method, const Reg64& cls, const Reg64& temp,
                     const Reg64& other_temp, const Label& fail);

  // At `slow`, call runtime::enter_monitor.
  void enter_monitor(const Reg64& object, const Reg64& temp, const Label& slow);
  // Exits the monitor on top of the lock stack. At `wake` that is done already, and it remains to
  // call the leaf runtime::wake_contender with the object, which is in `temp`.
  void exit_top_monitor(const Reg64& temp, const Label& wake);
  // The same by a plain store: see threads/plain_release.h. At `atomic`, the lock has yet to be
  // released too.
  void exit_top_monitor_plainly(const Reg64& temp, const Label& atomic, const Label& wake);

 private:
  void log_for_snapshot(FunctionRef<void()> load_into_scratch);
  void bump_allocation_top(const Reg64& result, ClassOperand cls, const Label& slow);
  void compare(const Xbyak::Operand& operand, ClassOperand cls);
  void probe(const Reg64& table, const Reg64& cls, ClassOperand super);
  void find_super_entry(const Reg64& table, const Reg64& cls, ClassOperand super,
                        const Label& fail);

  MacroAssembler& masm_;
};

}  // namespace bromo
