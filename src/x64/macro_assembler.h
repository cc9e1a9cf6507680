// Xbyak, with the VM's conventions: frames, calls, and addresses that are relocated on installing.
// Code is position-independent until then, so it can be saved.
#pragma once

#ifndef XBYAK_NO_EXCEPTION
#define XBYAK_NO_EXCEPTION
#endif
#include <xbyak/xbyak.h>

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "arch/registers.h"
#include "code/code_heap.h"
#include "code/relocation.h"
#include "code/stubs.h"

namespace bromo {

struct Class;

using Xbyak::Label;
using Xbyak::Reg32;
using Xbyak::Reg64;
using Xbyak::RegExp;
using Xbyak::Xmm;

// Where the System V convention passes integers and pointers.
inline constexpr std::array kCArgumentRegisters{Gpr::kRdi, Gpr::kRsi, Gpr::kRdx,
                                                Gpr::kRcx, Gpr::kR8,  Gpr::kR9};

inline Reg64 reg64(Gpr gpr) { return Reg64(to_number(gpr)); }

// The address of a member of the current thread, for example `qword[BROMO_THREAD(exit_frame)]`.
#define BROMO_THREAD(member) \
  (::bromo::reg64(::bromo::kThreadRegister) + offsetof(::bromo::ThreadLocals, member))

// Owns the memory that Xbyak writes to, and so is constructed before it.
struct CodeBuffer {
  explicit CodeBuffer(size_t capacity) : memory(new uint8_t[capacity]) {}

  std::unique_ptr<uint8_t[]> memory;
};

class MacroAssembler : private CodeBuffer, public Xbyak::CodeGenerator {
 public:
  // Only the part of `capacity` that is written costs memory.
  explicit MacroAssembler(size_t capacity);

  // False if the code outgrew the capacity or an instruction could not be encoded.
  static bool is_ok() { return Xbyak::GetError() == 0; }
  std::span<const uint8_t> bytes() const { return {getCode(), getSize()}; }
  const std::vector<Relocation>& relocations() const { return relocations_; }
  // Copies the code to the code heap. Returns its start, or 0 if that is full.
  Address install(CodeKind kind);
  // Where a bound label is in code that was installed at `start`.
  Address address_in(Address start, const Label& label) const {
    return start + (label.getAddress() - getCode());
  }

  // Stands for a relocated 32-bit immediate or displacement. It is too large for a short encoding.
  static constexpr uint32_t kPlaceholder = 0x7fffff00;
  // Relocates the placeholder just emitted, which `trailing_bytes` of immediate may have followed.
  void relocate(Relocation::Kind kind, const void* target, int32_t addend = 0,
                int trailing_bytes = 0);
  void load_address(const Reg32& destination, Relocation::Kind kind, const void* target);
  void load_function(const Reg64& destination, const void* function);
  void compare_class(const Xbyak::Operand& operand, const Class& cls);

  void build_frame();  // push rbp; mov rbp, rsp
  // Leaves the frame, and returns unless the thread has an exception to throw.
  void return_or_throw();
  void call_stub(Address stub);
  void jump_to_stub(Address stub);
  // Calls the Method in kMethodRegister.
  void call_method();
  // For all but compiled code, these heed ThreadLocals::call_diversion.
  void call_method_unless_traced();
  void jump_to_method();

  // Goes where the Resumption in rax says.
  void resume_elsewhere();

  // See Stubs::call_runtime. The arguments are in rsi, rdx, rcx, r8 and r9 already.
  template <typename Function>
  void call_runtime(Function* function) {
    call_runtime_address(reinterpret_cast<const void*>(function));
  }
  // The same from a stub that has no frame, on behalf of its caller.
  template <typename Function>
  void jump_to_runtime(Function* function) {
    load_function(scratch, reinterpret_cast<const void*>(function));
    jump_to_stub(stubs.call_runtime);
  }
  // Calls a C function that neither throws nor reaches a safepoint, aligning the stack for it.
  template <typename Function>
  void call_leaf(Function* function) {
    call_leaf_address(reinterpret_cast<const void*>(function));
  }
  // From a stub that has aligned the stack itself: calls a C function whose first argument is the
  // thread.
  template <typename Function>
  void call_with_thread(Function* function) {
    mov(rdi, reg64(kThreadRegister));
    load_function(rax, reinterpret_cast<const void*>(function));
    call(rax);
  }
  void call_runtime_address(const void* function);
  void call_leaf_address(const void* function);

  // Jumps if the stack is exhausted or the thread is asked to stop.
  void poll(const Label& slow);
  void full_fence();

  // Java's conversion to int or long, by the size of `destination`: saturating, and NaN gives 0.
  void truncate_to_integer(const Xbyak::Reg32e& destination, const Xmm& source, bool is_double);
  // Java's division of rax by a non-zero divisor: the quotient in rax and the remainder in rdx.
  void divide(const Xbyak::Reg32e& divisor);

  const Reg64 scratch = reg64(kScratchRegister);
  const Reg32 scratch32 = scratch.cvt32();

 private:
  void load_diverted_entry();

  std::vector<Relocation> relocations_;
};

}  // namespace bromo
