#include "x64/stubs/foreign_stubs.h"

#include <algorithm>
#include <cerrno>

#include "threads/thread.h"
#include "x64/stubs/argument_frame.h"
#include "x64/stubs/native_frame.h"

namespace bromo {

using namespace Xbyak::util;
using frame_layout::kSlotSize;

namespace {

using Kind = ForeignPlace::Kind;

constexpr size_t kDowncallCapacity = 16 * kKB, kUpcallCapacity = 512;

void copy_errno(int32_t* buffer) { *buffer = errno; }

// The frame is a native one, whose method is the linker. So it keeps the NativeEntryPoint alive,
// and with it this code.
class DowncallGenerator : private MacroAssembler {
 public:
  explicit DowncallGenerator(const ForeignCall& call)
      : MacroAssembler(kDowncallCapacity), call_(call) {}

  Address generate(bool is_critical) {
    build_native_frame(*this, call_.argument_slots + 1);
    prepare_native_call(*this, stack_words());
    for (const ForeignArgument& argument : call_.arguments) pass(argument);
    if (!is_critical) become_safe(*this);
    call(function_);
    keep_results();
    if (passes(Kind::kErrnoBuffer)) {
      mov(rdi, errno_buffer_);
      call_leaf(copy_errno);
    }
    if (!is_critical) become_running(*this);
    mov(rax, result_);
    return_from_hidden_frame(*this);
    return install(CodeKind::kNative);
  }

 private:
  bool passes(Kind kind) const {
    return std::ranges::any_of(
        call_.arguments, [&](const ForeignArgument& each) { return each.place.kind == kind; });
  }

  int stack_words() const {
    int words = 0;
    for (const ForeignArgument& argument : call_.arguments) {
      if (argument.place.kind != Kind::kStack) continue;
      words = std::max(words, argument.place.index / kSlotSize + 1);
    }
    return words;
  }

  void pass(const ForeignArgument& argument) {
    int index = argument.place.index;
    switch (argument.place.kind) {
      case Kind::kGpr:
        return load(Reg64(index), argument);
      case Kind::kXmm:
        return movq(Xmm(index), qword[frame_slot(argument.slot)]);
      case Kind::kStack:
        load(scratch, argument);
        return mov(qword[rsp + index], scratch);
      case Kind::kFunction:
        return load(function_, argument);
      case Kind::kReturnBuffer:
        return load(return_buffer_, argument);
      case Kind::kErrnoBuffer:
        return load(errno_buffer_, argument);
      case Kind::kHeapOffset:
        return;
    }
  }

  void load(const Reg64& destination, const ForeignArgument& argument) {
    RegExp slot = frame_slot(argument.slot);
    if (argument.type == BasicType::kInt) return movsxd(destination, dword[slot]);
    mov(destination, qword[slot]);
    if (argument.type == BasicType::kReference) {
      add(destination, qword[frame_slot(argument.slot + 1)]);
    }
  }

  void keep_results() {
    int offset = 0;
    for (ForeignPlace place : call_.results) {
      place.kind == Kind::kXmm ? movq(result_, Xmm(place.index)) : mov(result_, Reg64(place.index));
      if (call_.uses_return_buffer()) mov(qword[return_buffer_ + offset], result_);
      offset += place.buffer_size();
    }
  }

  const ForeignCall& call_;
  const Reg64 function_ = r10;
  // C keeps these.
  const Reg64 result_ = rbx, return_buffer_ = r13, errno_buffer_ = r14;
};

RegExp saved_gpr(Gpr gpr) {
  return rsp + offsetof(ForeignRegisters, gprs) + to_number(gpr) * kSlotSize;
}
RegExp saved_xmm(int index) { return rsp + offsetof(ForeignRegisters, xmms) + index * kSlotSize; }

// What all upcall stubs jump to, with the handler in rax and its context in r10.
Address generate_upcall_body() {
  MacroAssembler masm(kUpcallCapacity);
  masm.build_frame();
  masm.sub(rsp, sizeof(ForeignRegisters));
  masm.and_(rsp, -16);
  for (Gpr gpr : kCArgumentRegisters) masm.mov(qword[saved_gpr(gpr)], reg64(gpr));
  for (int i = 0; i < ForeignRegisters::kXmmArguments; i++) masm.movq(qword[saved_xmm(i)], Xmm(i));
  masm.lea(rdi, ptr[frame_word(frame_layout::kCallerSp)]);
  masm.mov(qword[rsp + offsetof(ForeignRegisters, stack)], rdi);
  masm.mov(rdi, r10);
  masm.mov(rsi, rsp);
  masm.call(rax);
  for (Gpr gpr : {Gpr::kRax, Gpr::kRdx}) masm.mov(reg64(gpr), qword[saved_gpr(gpr)]);
  for (int i : {0, 1}) masm.movq(Xmm(i), qword[saved_xmm(i)]);
  masm.leave();
  masm.ret();
  Address body = masm.install(CodeKind::kStub);
  if (body == 0) fatal("the code cache has no room for upcalls");
  return body;
}

}  // namespace

Address generate_downcall_stub(const ForeignCall& call, bool is_critical) {
  return DowncallGenerator(call).generate(is_critical);
}

Address generate_upcall_stub(UpcallHandler handler, const void* context) {
  static const Address kBody = generate_upcall_body();
  MacroAssembler masm(kUpcallCapacity);
  masm.load_function(rax, reinterpret_cast<const void*>(handler));
  masm.load_function(r10, context);
  masm.jump_to_stub(kBody);
  return masm.install(CodeKind::kStub);
}

}  // namespace bromo
