// The opcodes (JVMS 6.5). opcode_table.h describes each one.
#pragma once

#include <cstdint>

namespace bromo {

// clang-format off
enum class Op : uint8_t {
  kNop, kAconstNull, kIconstM1, kIconst0, kIconst1, kIconst2, kIconst3, kIconst4, kIconst5,
  kLconst0, kLconst1, kFconst0, kFconst1, kFconst2, kDconst0, kDconst1,
  kBipush, kSipush, kLdc, kLdcW, kLdc2W,
  kIload, kLload, kFload, kDload, kAload,
  kIload0, kIload1, kIload2, kIload3, kLload0, kLload1, kLload2, kLload3,
  kFload0, kFload1, kFload2, kFload3, kDload0, kDload1, kDload2, kDload3,
  kAload0, kAload1, kAload2, kAload3,
  kIaload, kLaload, kFaload, kDaload, kAaload, kBaload, kCaload, kSaload,
  kIstore, kLstore, kFstore, kDstore, kAstore,
  kIstore0, kIstore1, kIstore2, kIstore3, kLstore0, kLstore1, kLstore2, kLstore3,
  kFstore0, kFstore1, kFstore2, kFstore3, kDstore0, kDstore1, kDstore2, kDstore3,
  kAstore0, kAstore1, kAstore2, kAstore3,
  kIastore, kLastore, kFastore, kDastore, kAastore, kBastore, kCastore, kSastore,
  kPop, kPop2, kDup, kDupX1, kDupX2, kDup2, kDup2X1, kDup2X2, kSwap,
  kIadd, kLadd, kFadd, kDadd, kIsub, kLsub, kFsub, kDsub, kImul, kLmul, kFmul, kDmul,
  kIdiv, kLdiv, kFdiv, kDdiv, kIrem, kLrem, kFrem, kDrem, kIneg, kLneg, kFneg, kDneg,
  kIshl, kLshl, kIshr, kLshr, kIushr, kLushr, kIand, kLand, kIor, kLor, kIxor, kLxor, kIinc,
  kI2l, kI2f, kI2d, kL2i, kL2f, kL2d, kF2i, kF2l, kF2d, kD2i, kD2l, kD2f, kI2b, kI2c, kI2s,
  kLcmp, kFcmpl, kFcmpg, kDcmpl, kDcmpg,
  kIfeq, kIfne, kIflt, kIfge, kIfgt, kIfle,
  kIfIcmpeq, kIfIcmpne, kIfIcmplt, kIfIcmpge, kIfIcmpgt, kIfIcmple, kIfAcmpeq, kIfAcmpne,
  kGoto, kJsr, kRet, kTableswitch, kLookupswitch,
  kIreturn, kLreturn, kFreturn, kDreturn, kAreturn, kReturn,
  kGetstatic, kPutstatic, kGetfield, kPutfield,
  kInvokevirtual, kInvokespecial, kInvokestatic, kInvokeinterface, kInvokedynamic,
  kNew, kNewarray, kAnewarray, kArraylength, kAthrow, kCheckcast, kInstanceof,
  kMonitorenter, kMonitorexit, kWide, kMultianewarray, kIfnull, kIfnonnull, kGotoW, kJsrW,
};
// clang-format on

inline constexpr int kOpcodeCount = 202;
static_assert(static_cast<int>(Op::kJsrW) + 1 == kOpcodeCount);

}  // namespace bromo
