// The method-handle primitives. Each finds a Method through its arguments and jumps to it, so it
// has no frame, and one stub serves every descriptor. `linkToNative` finds a downcall stub instead.
#include <array>
#include <mutex>

#include "runtime/linker_methods.h"
#include "runtime/runtime_calls.h"
#include "x64/object_emitter.h"
#include "x64/stubs/argument_frame.h"
#include "x64/stubs/generators.h"

namespace bromo {

using namespace Xbyak::util;
using frame_layout::kSlotSize;

namespace {

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;
constexpr size_t kStubCapacity = 512;

void load_handle_member(MacroAssembler& masm, const Reg64& member, const Reg64& handle) {
  ObjectEmitter objects(masm);
  objects.load_reference(member, handle + method_handle_layout().handle_form);
  objects.load_reference(member, member + method_handle_layout().form_vmentry);
}

// Takes the last argument, and leaves the others as the target expects them.
void take_trailing_member(MacroAssembler& masm, const Reg64& member) {
  Label on_stack;
  Label shift;
  Label done;
  masm.movzx(r12d, word[rax + offsetof(Method, argument_slots)]);
  masm.sub(r12, kRegisterSlots);
  masm.jg(on_stack, kShort);
  // Lay the registers out in the red zone, to pick one by its number.
  for (int i = 0; i < kRegisterSlots; i++) {
    masm.mov(qword[rsp - (kRegisterSlots - i) * kSlotSize], reg64(kArgumentRegisters[i]));
  }
  masm.mov(member, qword[rsp + r12 * kSlotSize - kSlotSize]);
  masm.jmp(done, kShort);

  // The return address stays where it is, and each argument moves one word towards it.
  masm.L(on_stack);
  masm.lea(r13, ptr[rsp + kSlotSize]);
  masm.mov(member, qword[r13]);
  masm.L(shift);
  masm.dec(r12d);
  masm.jz(done, kShort);
  masm.mov(r14, qword[r13 + kSlotSize]);
  masm.mov(qword[r13], r14);
  masm.add(r13, kSlotSize);
  masm.jmp(shift);
  masm.L(done);
}

Address generate_linker(MethodKind kind) {
  MacroAssembler masm(kStubCapacity);
  ObjectEmitter objects(masm);
  Label null_receiver;
  Label not_implemented;
  if (kind != MethodKind::kLinkToStatic) {
    masm.test(rdi, rdi);
    masm.jz(null_receiver);
  }
  if (kind == MethodKind::kInvokeBasic) {
    load_handle_member(masm, rax, rdi);
  } else {
    take_trailing_member(masm, rax);
  }
  masm.mov(eax, dword[rax + method_handle_layout().member_name_target]);
  if (kind == MethodKind::kLinkToVirtual || kind == MethodKind::kLinkToInterface) {
    objects.load_class(r12, rdi);
    objects.select_method(rax, r12, r13, r14, not_implemented);
  }
  masm.jump_to_method();

  masm.L(null_receiver);
  masm.jump_to_runtime(runtime::throw_null_pointer);
  masm.L(not_implemented);
  masm.mov(rsi, r12);
  masm.mov(edx, dword[rax + offsetof(Method, holder)]);
  masm.jump_to_runtime(runtime::throw_interface_not_implemented);
  return masm.install(CodeKind::kStub);
}

// Leaves the arguments as they are, the trailing NativeEntryPoint included.
Address generate_native_linker(int argument_slots) {
  MacroAssembler masm(kStubCapacity);
  bool is_on_stack = argument_slots > kRegisterSlots;
  Reg64 entry_point = is_on_stack ? masm.scratch : reg64(kArgumentRegisters[argument_slots - 1]);
  if (is_on_stack) masm.mov(entry_point, qword[rsp + kSlotSize]);
  masm.jmp(qword[entry_point + method_handle_layout().entry_point_stub]);
  return masm.install(CodeKind::kStub);
}

Address shared_linker(MethodKind kind) {
  static std::mutex mutex;
  static std::array<Address, to_number(MethodKind::kLinkToInterface) + 1> linkers;
  std::lock_guard lock(mutex);
  Address& linker = linkers[to_number(kind)];
  if (linker == 0) linker = generate_linker(kind);
  return linker;
}

}  // namespace

Address linker_stub_for(const Method& linker) {
  if (linker.kind != MethodKind::kLinkToNative) return shared_linker(linker.kind);
  return generate_native_linker(linker.argument_slots);
}

}  // namespace bromo
