#include "x64/stubs/saved_registers.h"

#include "code/frame_tables.h"
#include "threads/thread.h"

namespace bromo {

using namespace Xbyak::util;

namespace {

Xbyak::Address saved(int index) {
  return qword[rbp - sizeof(SavedRegisters) + index * sizeof(uint64_t)];
}

bool is_kept(int index) {
  auto gpr = static_cast<Gpr>(index);
  return gpr != Gpr::kRsp && gpr != Gpr::kRbp && gpr != kThreadRegister && gpr != kScratchRegister;
}

}  // namespace

void save_registers(MacroAssembler& masm) {
  masm.build_frame();
  masm.sub(rsp, sizeof(SavedRegisters));
  for (int i = 0; i < kGprCount; i++) {
    if (is_kept(i)) masm.mov(saved(i), Reg64(i));
  }
  for (int i = 0; i < kXmmCount; i++) masm.movsd(saved(kGprCount + i), Xmm(i));
  masm.mov(qword[BROMO_THREAD(exit_frame)], rbp);
  masm.and_(rsp, -16);
}

void restore_registers(MacroAssembler& masm) {
  for (int i = 0; i < kGprCount; i++) {
    if (is_kept(i)) masm.mov(Reg64(i), saved(i));
  }
  for (int i = 0; i < kXmmCount; i++) masm.movsd(Xmm(i), saved(kGprCount + i));
  masm.leave();
}

}  // namespace bromo
