// The stub moves arguments from Java's convention to C's. Nothing walks its frame, since a routine
// never reaches a safepoint.
#include <vector>

#include "classfile/descriptor.h"
#include "x64/macro_assembler.h"
#include "x64/routines/routines.h"

namespace bromo {
namespace {

constexpr size_t kCapacity = 256;
// C takes its first integers in the registers that Java's first slots are in.
constexpr size_t kIntegerRegisters = kCArgumentRegisters.size();

bool is_floating(BasicType type) { return type == BasicType::kFloat || type == BasicType::kDouble; }

class RoutineStub : public MacroAssembler {
 public:
  RoutineStub(const Method& method, const LibraryRoutine& routine, Address fallback)
      : MacroAssembler(kCapacity), method_(method) {
    BROMO_CHECK(method.argument_slots <= kRegisterSlots);
    build_frame();
    if (routine.may_decline) {
      push(reg64(kMethodRegister));
      for (int slot = 0; slot < method.argument_slots; slot++) push(argument(slot));
    }
    and_(rsp, -16);
    pass_arguments();
    load_function(scratch, pointer_at<void>(routine.function));
    call(scratch);
    if (is_floating(method.return_type)) movq(rax, xmm0);

    Label declined;
    if (routine.may_decline) {
      cmp(rax, static_cast<int32_t>(Outcome::kDeclinedBits));
      je(declined, T_SHORT);
    }
    leave();
    ret();
    if (!routine.may_decline) return;

    L(declined);
    mov(reg64(kMethodRegister), qword[rbp - 8]);
    for (int slot = 0; slot < method.argument_slots; slot++) {
      mov(argument(slot), qword[rbp - 16 - 8 * slot]);
    }
    leave();
    jump_to_stub(fallback);
  }

 private:
  static Reg64 argument(size_t slot) { return reg64(kArgumentRegisters[slot]); }

  // An integer only ever moves to an earlier register, so none is overwritten before it has moved.
  void pass_arguments() {
    std::vector<Reg64> integers;
    int slot = 0;
    int floats = 0;
    if (!method_.is_static()) integers.push_back(argument(slot++));
    for (Parameters parameters(method_.descriptor()); parameters.has_next();) {
      BasicType type = basic_type_of(parameters.next()[0]);
      if (is_floating(type)) {
        movq(Xmm(floats++), argument(slot));
      } else {
        integers.push_back(argument(slot));
      }
      slot += slot_count(type);
    }
    if (integers.size() > kIntegerRegisters && integers.size() % 2 != 0) push(rax);
    for (; integers.size() > kIntegerRegisters; integers.pop_back()) push(integers.back());
    for (size_t i = 0; i < integers.size(); i++) {
      if (integers[i] != argument(i)) mov(argument(i), integers[i]);
    }
  }

  const Method& method_;
};

}  // namespace

Address routine_stub_for(const Method& method, const LibraryRoutine& routine, Address fallback) {
  return RoutineStub(method, routine, fallback).install(CodeKind::kStub);
}

}  // namespace bromo
