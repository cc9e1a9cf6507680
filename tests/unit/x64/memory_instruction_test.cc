#include "x64/memory_instruction.h"

#include <gtest/gtest.h>

#include "x64/macro_assembler.h"

namespace bromo {
namespace {

using namespace Xbyak::util;

TEST(MemoryInstruction, LengthAgreesWithTheAssembler) {
  MacroAssembler masm(64 * kKB);
  const auto check = [&](auto emit) {
    const size_t start = masm.getSize();
    emit();
    EXPECT_EQ(masm.getSize() - start, memory_instruction_length(masm.getCode() + start));
  };
  for (const RegExp& at :
       {RegExp(rax), RegExp(r13), r12 + 8, rbx + r9 * 4, rbp + rcx + 4096, rdx * 8 + 16}) {
    check([&] { masm.mov(r10, qword[at]); });
    check([&] { masm.movsx(eax, byte[at]); });
    check([&] { masm.mov(byte[at], 1); });
    check([&] { masm.mov(word[at], 1000); });
    check([&] { masm.mov(qword[at], 1000); });
    check([&] { masm.cmp(dword[at], 1); });
    check([&] { masm.test(dword[at], 1 << 20); });
    check([&] { masm.neg(dword[at]); });
    check([&] { masm.lock(), masm.cmpxchg(qword[at], rcx); });
    check([&] { masm.movbe(ecx, dword[at]); });
    check([&] { masm.movsd(xmm9, qword[at]); });
    check([&] { masm.vaddsd(xmm1, xmm2, qword[at]); });
    check([&] { masm.vroundsd(xmm1, xmm2, qword[at], 1); });
  }
}

}  // namespace
}  // namespace bromo
