// The class is in the scratch register. The stubs borrow rax for the address of the cells, and ecx
// for the second cell, which is read once and written whole, since threads race for it.
#include "x64/backend/profiling_stubs.h"

#include "arch/frame_layout.h"
#include "model/object.h"
#include "model/profile.h"
#include "model/receiver_counts.h"

namespace bromo {
namespace {

using namespace Xbyak::util;
using frame_layout::kSlotSize;

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;

Xbyak::Address cell(uint32_t index) { return dword[rax + index * sizeof(uint32_t)]; }

void give_back_registers(MacroAssembler& masm) {
  masm.pop(rcx);
  masm.pop(rax);
}

// Binds `done`, which returns from the stub. Falls through if the class is a third one, and goes to
// `has_counts` if the second cell leads to a table.
void record_two_classes(MacroAssembler& masm, Label& done, const Label& has_counts) {
  Label null;
  Label has_first;
  Label has_second;
  masm.push(rax);
  masm.push(rcx);
  masm.mov(rax, qword[rsp + 3 * kSlotSize]);
  masm.test(masm.scratch32, masm.scratch32);
  masm.jz(null, kShort);
  masm.cmp(cell(Profile::kFirstClass), 0);
  masm.jne(has_first, kShort);
  masm.mov(cell(Profile::kFirstClass), masm.scratch32);
  masm.L(done);
  give_back_registers(masm);
  masm.ret(kSlotSize);

  masm.L(null);
  masm.or_(cell(Profile::kSecondClass), Profile::kSawNull);
  masm.jmp(done);

  masm.L(has_first);
  masm.inc(cell(Profile::kMisses));
  masm.mov(ecx, cell(Profile::kSecondClass));
  masm.test(ecx, Profile::kHasCounts);
  masm.jnz(has_counts, kShort);
  masm.test(ecx, header::kClassMask);
  masm.jnz(has_second, kShort);
  masm.or_(ecx, masm.scratch32);
  masm.mov(cell(Profile::kSecondClass), ecx);
  masm.L(has_second);
  masm.and_(ecx, header::kClassMask);
  masm.cmp(ecx, masm.scratch32);
  masm.je(done);
}

// ReceiverCounts::add, for the table in the second cell.
void count_receiver(MacroAssembler& masm, const Label& done) {
  using Entry = ReceiverCounts::Entry;
  Label next;
  Label found;
  Label claim;
  masm.and_(ecx, -static_cast<int>(alignof(ReceiverCounts)));
  masm.lea(rax, ptr[rcx + offsetof(ReceiverCounts, others)]);
  masm.L(next);
  masm.cmp(dword[rcx + offsetof(Entry, cls)], masm.scratch32);
  masm.je(found, kShort);
  masm.cmp(dword[rcx + offsetof(Entry, cls)], 0);
  masm.je(claim, kShort);
  masm.add(rcx, sizeof(Entry));
  masm.cmp(rcx, rax);
  masm.jb(next);
  masm.inc(dword[rax]);
  masm.jmp(done);
  masm.L(claim);
  masm.mov(dword[rcx + offsetof(Entry, cls)], masm.scratch32);
  masm.L(found);
  masm.inc(dword[rcx + offsetof(Entry, count)]);
  masm.jmp(done);
}

}  // namespace

void emit_class_profiling(MacroAssembler& masm) {
  Label done;
  Label has_counts;
  record_two_classes(masm, done, has_counts);
  masm.or_(cell(Profile::kSecondClass), Profile::kSawMoreClasses);
  masm.L(has_counts);
  masm.jmp(done);
}

void emit_receiver_profiling(MacroAssembler& masm, const Label& start_counting) {
  Label done;
  Label has_counts;
  record_two_classes(masm, done, has_counts);
  give_back_registers(masm);
  masm.jmp(start_counting);
  masm.L(has_counts);
  count_receiver(masm, done);
}

}  // namespace bromo
