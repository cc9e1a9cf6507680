// x86-64 registers, and the one calling convention of all Java code.
//
// Arguments go by JVM slot, so the interpreter can pass and receive them without reading a
// descriptor, and no adapter stands between tiers:
//  - Slot i < 8 is in kArgumentRegisters[i]. A long or double is in its first slot, and its second
//    slot is unused. Floats and doubles travel as their bits.
//  - Slots from 8 on are pushed in order: the last is just above the return address. The callee
//    may overwrite them, and the caller pops them. During the call they are no roots of the caller.
//  - kMethodRegister holds the callee's Method, and the call goes through Method::entry.
//  - The result's bits are in kResultRegister.
//  - References are full addresses. The upper half of an int or float is unspecified.
//  - Only rsp, rbp and kThreadRegister survive a call. The stack is aligned to 8 bytes only.
#pragma once

#include <array>
#include <cstdint>

namespace bromo {

// In the order of their encodings.
// clang-format off
enum class Gpr : uint8_t {
  kRax, kRcx, kRdx, kRbx, kRsp, kRbp, kRsi, kRdi, kR8, kR9, kR10, kR11, kR12, kR13, kR14, kR15
};
// clang-format on

inline constexpr int kGprCount = 16;
inline constexpr int kXmmCount = 16;

inline constexpr Gpr kThreadRegister = Gpr::kR15;
inline constexpr Gpr kMethodRegister = Gpr::kRax;
inline constexpr Gpr kResultRegister = Gpr::kRax;
// Never holds a value from one operation to the next, so any emitter may use it.
inline constexpr Gpr kScratchRegister = Gpr::kR11;

inline constexpr std::array kArgumentRegisters{Gpr::kRdi, Gpr::kRsi, Gpr::kRdx, Gpr::kRcx,
                                               Gpr::kR8,  Gpr::kR9,  Gpr::kR10, Gpr::kRbx};
inline constexpr int kRegisterSlots = kArgumentRegisters.size();

}  // namespace bromo
