// The part of G1's snapshot barrier that runs only during marking. See gc/barrier.h.
#include <array>

#include "gc/barrier.h"
#include "threads/thread.h"
#include "x64/macro_assembler.h"
#include "x64/stubs/generators.h"

namespace bromo {

using namespace Xbyak::util;

namespace {

constexpr size_t kCapacity = 1 * kKB;
constexpr int kXmmSize = 16;

void emit_flush(MacroAssembler& masm) {
  const std::array caller_saved{rcx, rdx, rsi, rdi, r8, r9, r10};
  for (const Reg64& reg : caller_saved) masm.push(reg);
  masm.sub(rsp, kXmmCount * kXmmSize);
  for (int i = 0; i < kXmmCount; i++) masm.movups(ptr[rsp + i * kXmmSize], Xmm(i));
  masm.mov(rdi, reg64(kThreadRegister));
  masm.call_leaf(flush_snapshot_buffer);
  for (int i = 0; i < kXmmCount; i++) masm.movups(Xmm(i), ptr[rsp + i * kXmmSize]);
  masm.add(rsp, kXmmCount * kXmmSize);
  for (size_t i = caller_saved.size(); i-- > 0;) masm.pop(caller_saved[i]);
}

}  // namespace

Address generate_snapshot_stub() {
  MacroAssembler masm(kCapacity);
  Label done;
  Label full;
  masm.push(rax);
  masm.test(masm.scratch32, masm.scratch32);
  masm.jz(done, MacroAssembler::T_SHORT);
  masm.mov(rax, qword[BROMO_THREAD(snapshot_top)]);
  masm.mov(dword[rax], masm.scratch32);
  masm.add(rax, sizeof(CompressedRef));
  masm.mov(qword[BROMO_THREAD(snapshot_top)], rax);
  masm.test(eax, kSnapshotBufferSize - 1);
  masm.jz(full, MacroAssembler::T_SHORT);
  masm.L(done);
  masm.pop(rax);
  masm.ret();
  masm.L(full);
  emit_flush(masm);
  masm.jmp(done);
  return masm.install(CodeKind::kStub);
}

}  // namespace bromo
