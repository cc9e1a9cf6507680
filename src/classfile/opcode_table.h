// Each opcode's name, operands, stack effect and control flow (JVMS 6.5), stated once.
#pragma once

#include <cstdint>
#include <string_view>

#include "classfile/opcodes.h"

namespace bromo {

enum class Operands : uint8_t {
  kNone,
  kByte,
  kShort,
  kLocal,
  kLocalAndByte,
  kConstant8,  // A one-byte index into the constant pool.
  kConstant,
  kConstantAndByte,
  kCall32,  // `invokeinterface` and `invokedynamic`.
  kBranch16,
  kBranch32,
  kVariable,  // The switches and `wide`.
};

// The length of an instruction with these operands, or 0 if it varies.
constexpr uint8_t instruction_length(Operands operands) {
  switch (operands) {
    case Operands::kNone:
      return 1;
    case Operands::kByte:
    case Operands::kLocal:
    case Operands::kConstant8:
      return 2;
    case Operands::kShort:
    case Operands::kLocalAndByte:
    case Operands::kConstant:
    case Operands::kBranch16:
      return 3;
    case Operands::kConstantAndByte:
      return 4;
    case Operands::kCall32:
    case Operands::kBranch32:
      return 5;
    case Operands::kVariable:
      return 0;
  }
  return 0;
}

enum class Flow : uint8_t {
  kNext,
  kNextOrThrow,
  kNextOrBranch,
  kBranch,
  kSwitch,
  kReturn,
  kThrow,
  kSubroutine,        // `jsr`, which no execution form contains.
  kSubroutineReturn,  // `ret`, likewise.
};

// What an instruction does to the operand stack, written "inputs>outputs" with the top last.
// A letter is a value: I, J, F, D, or A for a reference. A digit is one slot of any type, so
// "01>10" swaps two slots. Where the effect depends on an operand, `is_fixed` is false.
class Stack {
 public:
  constexpr Stack() = default;
  constexpr explicit Stack(std::string_view effect)
      : size_(static_cast<uint8_t>(effect.size())), arrow_(static_cast<uint8_t>(effect.find('>'))) {
    effect.copy(text_, effect.size());
    input_slots_ = slots_of(inputs());
    output_slots_ = slots_of(outputs());
  }

  constexpr bool is_fixed() const { return size_ != 0; }
  // Whether it only drops, copies or reorders slots, as `pop`, `dup` and `swap` do.
  constexpr bool is_shuffle() const { return text_[0] == '0'; }
  constexpr std::string_view inputs() const { return {text_, arrow_}; }
  constexpr std::string_view outputs() const { return {text_ + arrow_ + 1, text_ + size_}; }
  constexpr int input_slots() const { return input_slots_; }
  constexpr int output_slots() const { return output_slots_; }

 private:
  static constexpr uint8_t slots_of(std::string_view values) {
    uint8_t slots = 0;
    for (char value : values) slots += value == 'J' || value == 'D' ? 2 : 1;
    return slots;
  }

  char text_[11] = {};
  uint8_t size_ = 0, arrow_ = 0, input_slots_ = 0, output_slots_ = 0;
};

// Holds no pointer, so that the table needs no relocation when the library loads.
struct OpcodeInfo {
  Op op;
  char name[16];
  Operands operands;
  Stack stack;
  Flow flow;
  uint8_t length = instruction_length(operands);
};

// clang-format off
inline constexpr OpcodeInfo kOpcodes[] = {
    {Op::kNop, "nop", Operands::kNone, Stack{">"}, Flow::kNext},
    {Op::kAconstNull, "aconst_null", Operands::kNone, Stack{">A"}, Flow::kNext},
    {Op::kIconstM1, "iconst_m1", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIconst0, "iconst_0", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIconst1, "iconst_1", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIconst2, "iconst_2", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIconst3, "iconst_3", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIconst4, "iconst_4", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIconst5, "iconst_5", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kLconst0, "lconst_0", Operands::kNone, Stack{">J"}, Flow::kNext},
    {Op::kLconst1, "lconst_1", Operands::kNone, Stack{">J"}, Flow::kNext},
    {Op::kFconst0, "fconst_0", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kFconst1, "fconst_1", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kFconst2, "fconst_2", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kDconst0, "dconst_0", Operands::kNone, Stack{">D"}, Flow::kNext},
    {Op::kDconst1, "dconst_1", Operands::kNone, Stack{">D"}, Flow::kNext},
    {Op::kBipush, "bipush", Operands::kByte, Stack{">I"}, Flow::kNext},
    {Op::kSipush, "sipush", Operands::kShort, Stack{">I"}, Flow::kNext},
    {Op::kLdc, "ldc", Operands::kConstant8, Stack{}, Flow::kNextOrThrow},
    {Op::kLdcW, "ldc_w", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kLdc2W, "ldc2_w", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kIload, "iload", Operands::kLocal, Stack{">I"}, Flow::kNext},
    {Op::kLload, "lload", Operands::kLocal, Stack{">J"}, Flow::kNext},
    {Op::kFload, "fload", Operands::kLocal, Stack{">F"}, Flow::kNext},
    {Op::kDload, "dload", Operands::kLocal, Stack{">D"}, Flow::kNext},
    {Op::kAload, "aload", Operands::kLocal, Stack{">A"}, Flow::kNext},
    {Op::kIload0, "iload_0", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIload1, "iload_1", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIload2, "iload_2", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kIload3, "iload_3", Operands::kNone, Stack{">I"}, Flow::kNext},
    {Op::kLload0, "lload_0", Operands::kNone, Stack{">J"}, Flow::kNext},
    {Op::kLload1, "lload_1", Operands::kNone, Stack{">J"}, Flow::kNext},
    {Op::kLload2, "lload_2", Operands::kNone, Stack{">J"}, Flow::kNext},
    {Op::kLload3, "lload_3", Operands::kNone, Stack{">J"}, Flow::kNext},
    {Op::kFload0, "fload_0", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kFload1, "fload_1", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kFload2, "fload_2", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kFload3, "fload_3", Operands::kNone, Stack{">F"}, Flow::kNext},
    {Op::kDload0, "dload_0", Operands::kNone, Stack{">D"}, Flow::kNext},
    {Op::kDload1, "dload_1", Operands::kNone, Stack{">D"}, Flow::kNext},
    {Op::kDload2, "dload_2", Operands::kNone, Stack{">D"}, Flow::kNext},
    {Op::kDload3, "dload_3", Operands::kNone, Stack{">D"}, Flow::kNext},
    {Op::kAload0, "aload_0", Operands::kNone, Stack{">A"}, Flow::kNext},
    {Op::kAload1, "aload_1", Operands::kNone, Stack{">A"}, Flow::kNext},
    {Op::kAload2, "aload_2", Operands::kNone, Stack{">A"}, Flow::kNext},
    {Op::kAload3, "aload_3", Operands::kNone, Stack{">A"}, Flow::kNext},
    {Op::kIaload, "iaload", Operands::kNone, Stack{"AI>I"}, Flow::kNextOrThrow},
    {Op::kLaload, "laload", Operands::kNone, Stack{"AI>J"}, Flow::kNextOrThrow},
    {Op::kFaload, "faload", Operands::kNone, Stack{"AI>F"}, Flow::kNextOrThrow},
    {Op::kDaload, "daload", Operands::kNone, Stack{"AI>D"}, Flow::kNextOrThrow},
    {Op::kAaload, "aaload", Operands::kNone, Stack{"AI>A"}, Flow::kNextOrThrow},
    {Op::kBaload, "baload", Operands::kNone, Stack{"AI>I"}, Flow::kNextOrThrow},
    {Op::kCaload, "caload", Operands::kNone, Stack{"AI>I"}, Flow::kNextOrThrow},
    {Op::kSaload, "saload", Operands::kNone, Stack{"AI>I"}, Flow::kNextOrThrow},
    {Op::kIstore, "istore", Operands::kLocal, Stack{"I>"}, Flow::kNext},
    {Op::kLstore, "lstore", Operands::kLocal, Stack{"J>"}, Flow::kNext},
    {Op::kFstore, "fstore", Operands::kLocal, Stack{"F>"}, Flow::kNext},
    {Op::kDstore, "dstore", Operands::kLocal, Stack{"D>"}, Flow::kNext},
    {Op::kAstore, "astore", Operands::kLocal, Stack{"A>"}, Flow::kNext},
    {Op::kIstore0, "istore_0", Operands::kNone, Stack{"I>"}, Flow::kNext},
    {Op::kIstore1, "istore_1", Operands::kNone, Stack{"I>"}, Flow::kNext},
    {Op::kIstore2, "istore_2", Operands::kNone, Stack{"I>"}, Flow::kNext},
    {Op::kIstore3, "istore_3", Operands::kNone, Stack{"I>"}, Flow::kNext},
    {Op::kLstore0, "lstore_0", Operands::kNone, Stack{"J>"}, Flow::kNext},
    {Op::kLstore1, "lstore_1", Operands::kNone, Stack{"J>"}, Flow::kNext},
    {Op::kLstore2, "lstore_2", Operands::kNone, Stack{"J>"}, Flow::kNext},
    {Op::kLstore3, "lstore_3", Operands::kNone, Stack{"J>"}, Flow::kNext},
    {Op::kFstore0, "fstore_0", Operands::kNone, Stack{"F>"}, Flow::kNext},
    {Op::kFstore1, "fstore_1", Operands::kNone, Stack{"F>"}, Flow::kNext},
    {Op::kFstore2, "fstore_2", Operands::kNone, Stack{"F>"}, Flow::kNext},
    {Op::kFstore3, "fstore_3", Operands::kNone, Stack{"F>"}, Flow::kNext},
    {Op::kDstore0, "dstore_0", Operands::kNone, Stack{"D>"}, Flow::kNext},
    {Op::kDstore1, "dstore_1", Operands::kNone, Stack{"D>"}, Flow::kNext},
    {Op::kDstore2, "dstore_2", Operands::kNone, Stack{"D>"}, Flow::kNext},
    {Op::kDstore3, "dstore_3", Operands::kNone, Stack{"D>"}, Flow::kNext},
    {Op::kAstore0, "astore_0", Operands::kNone, Stack{"A>"}, Flow::kNext},
    {Op::kAstore1, "astore_1", Operands::kNone, Stack{"A>"}, Flow::kNext},
    {Op::kAstore2, "astore_2", Operands::kNone, Stack{"A>"}, Flow::kNext},
    {Op::kAstore3, "astore_3", Operands::kNone, Stack{"A>"}, Flow::kNext},
    {Op::kIastore, "iastore", Operands::kNone, Stack{"AII>"}, Flow::kNextOrThrow},
    {Op::kLastore, "lastore", Operands::kNone, Stack{"AIJ>"}, Flow::kNextOrThrow},
    {Op::kFastore, "fastore", Operands::kNone, Stack{"AIF>"}, Flow::kNextOrThrow},
    {Op::kDastore, "dastore", Operands::kNone, Stack{"AID>"}, Flow::kNextOrThrow},
    {Op::kAastore, "aastore", Operands::kNone, Stack{"AIA>"}, Flow::kNextOrThrow},
    {Op::kBastore, "bastore", Operands::kNone, Stack{"AII>"}, Flow::kNextOrThrow},
    {Op::kCastore, "castore", Operands::kNone, Stack{"AII>"}, Flow::kNextOrThrow},
    {Op::kSastore, "sastore", Operands::kNone, Stack{"AII>"}, Flow::kNextOrThrow},
    {Op::kPop, "pop", Operands::kNone, Stack{"0>"}, Flow::kNext},
    {Op::kPop2, "pop2", Operands::kNone, Stack{"01>"}, Flow::kNext},
    {Op::kDup, "dup", Operands::kNone, Stack{"0>00"}, Flow::kNext},
    {Op::kDupX1, "dup_x1", Operands::kNone, Stack{"01>101"}, Flow::kNext},
    {Op::kDupX2, "dup_x2", Operands::kNone, Stack{"012>2012"}, Flow::kNext},
    {Op::kDup2, "dup2", Operands::kNone, Stack{"01>0101"}, Flow::kNext},
    {Op::kDup2X1, "dup2_x1", Operands::kNone, Stack{"012>12012"}, Flow::kNext},
    {Op::kDup2X2, "dup2_x2", Operands::kNone, Stack{"0123>230123"}, Flow::kNext},
    {Op::kSwap, "swap", Operands::kNone, Stack{"01>10"}, Flow::kNext},
    {Op::kIadd, "iadd", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLadd, "ladd", Operands::kNone, Stack{"JJ>J"}, Flow::kNext},
    {Op::kFadd, "fadd", Operands::kNone, Stack{"FF>F"}, Flow::kNext},
    {Op::kDadd, "dadd", Operands::kNone, Stack{"DD>D"}, Flow::kNext},
    {Op::kIsub, "isub", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLsub, "lsub", Operands::kNone, Stack{"JJ>J"}, Flow::kNext},
    {Op::kFsub, "fsub", Operands::kNone, Stack{"FF>F"}, Flow::kNext},
    {Op::kDsub, "dsub", Operands::kNone, Stack{"DD>D"}, Flow::kNext},
    {Op::kImul, "imul", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLmul, "lmul", Operands::kNone, Stack{"JJ>J"}, Flow::kNext},
    {Op::kFmul, "fmul", Operands::kNone, Stack{"FF>F"}, Flow::kNext},
    {Op::kDmul, "dmul", Operands::kNone, Stack{"DD>D"}, Flow::kNext},
    {Op::kIdiv, "idiv", Operands::kNone, Stack{"II>I"}, Flow::kNextOrThrow},
    {Op::kLdiv, "ldiv", Operands::kNone, Stack{"JJ>J"}, Flow::kNextOrThrow},
    {Op::kFdiv, "fdiv", Operands::kNone, Stack{"FF>F"}, Flow::kNext},
    {Op::kDdiv, "ddiv", Operands::kNone, Stack{"DD>D"}, Flow::kNext},
    {Op::kIrem, "irem", Operands::kNone, Stack{"II>I"}, Flow::kNextOrThrow},
    {Op::kLrem, "lrem", Operands::kNone, Stack{"JJ>J"}, Flow::kNextOrThrow},
    {Op::kFrem, "frem", Operands::kNone, Stack{"FF>F"}, Flow::kNext},
    {Op::kDrem, "drem", Operands::kNone, Stack{"DD>D"}, Flow::kNext},
    {Op::kIneg, "ineg", Operands::kNone, Stack{"I>I"}, Flow::kNext},
    {Op::kLneg, "lneg", Operands::kNone, Stack{"J>J"}, Flow::kNext},
    {Op::kFneg, "fneg", Operands::kNone, Stack{"F>F"}, Flow::kNext},
    {Op::kDneg, "dneg", Operands::kNone, Stack{"D>D"}, Flow::kNext},
    {Op::kIshl, "ishl", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLshl, "lshl", Operands::kNone, Stack{"JI>J"}, Flow::kNext},
    {Op::kIshr, "ishr", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLshr, "lshr", Operands::kNone, Stack{"JI>J"}, Flow::kNext},
    {Op::kIushr, "iushr", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLushr, "lushr", Operands::kNone, Stack{"JI>J"}, Flow::kNext},
    {Op::kIand, "iand", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLand, "land", Operands::kNone, Stack{"JJ>J"}, Flow::kNext},
    {Op::kIor, "ior", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLor, "lor", Operands::kNone, Stack{"JJ>J"}, Flow::kNext},
    {Op::kIxor, "ixor", Operands::kNone, Stack{"II>I"}, Flow::kNext},
    {Op::kLxor, "lxor", Operands::kNone, Stack{"JJ>J"}, Flow::kNext},
    {Op::kIinc, "iinc", Operands::kLocalAndByte, Stack{">"}, Flow::kNext},
    {Op::kI2l, "i2l", Operands::kNone, Stack{"I>J"}, Flow::kNext},
    {Op::kI2f, "i2f", Operands::kNone, Stack{"I>F"}, Flow::kNext},
    {Op::kI2d, "i2d", Operands::kNone, Stack{"I>D"}, Flow::kNext},
    {Op::kL2i, "l2i", Operands::kNone, Stack{"J>I"}, Flow::kNext},
    {Op::kL2f, "l2f", Operands::kNone, Stack{"J>F"}, Flow::kNext},
    {Op::kL2d, "l2d", Operands::kNone, Stack{"J>D"}, Flow::kNext},
    {Op::kF2i, "f2i", Operands::kNone, Stack{"F>I"}, Flow::kNext},
    {Op::kF2l, "f2l", Operands::kNone, Stack{"F>J"}, Flow::kNext},
    {Op::kF2d, "f2d", Operands::kNone, Stack{"F>D"}, Flow::kNext},
    {Op::kD2i, "d2i", Operands::kNone, Stack{"D>I"}, Flow::kNext},
    {Op::kD2l, "d2l", Operands::kNone, Stack{"D>J"}, Flow::kNext},
    {Op::kD2f, "d2f", Operands::kNone, Stack{"D>F"}, Flow::kNext},
    {Op::kI2b, "i2b", Operands::kNone, Stack{"I>I"}, Flow::kNext},
    {Op::kI2c, "i2c", Operands::kNone, Stack{"I>I"}, Flow::kNext},
    {Op::kI2s, "i2s", Operands::kNone, Stack{"I>I"}, Flow::kNext},
    {Op::kLcmp, "lcmp", Operands::kNone, Stack{"JJ>I"}, Flow::kNext},
    {Op::kFcmpl, "fcmpl", Operands::kNone, Stack{"FF>I"}, Flow::kNext},
    {Op::kFcmpg, "fcmpg", Operands::kNone, Stack{"FF>I"}, Flow::kNext},
    {Op::kDcmpl, "dcmpl", Operands::kNone, Stack{"DD>I"}, Flow::kNext},
    {Op::kDcmpg, "dcmpg", Operands::kNone, Stack{"DD>I"}, Flow::kNext},
    {Op::kIfeq, "ifeq", Operands::kBranch16, Stack{"I>"}, Flow::kNextOrBranch},
    {Op::kIfne, "ifne", Operands::kBranch16, Stack{"I>"}, Flow::kNextOrBranch},
    {Op::kIflt, "iflt", Operands::kBranch16, Stack{"I>"}, Flow::kNextOrBranch},
    {Op::kIfge, "ifge", Operands::kBranch16, Stack{"I>"}, Flow::kNextOrBranch},
    {Op::kIfgt, "ifgt", Operands::kBranch16, Stack{"I>"}, Flow::kNextOrBranch},
    {Op::kIfle, "ifle", Operands::kBranch16, Stack{"I>"}, Flow::kNextOrBranch},
    {Op::kIfIcmpeq, "if_icmpeq", Operands::kBranch16, Stack{"II>"}, Flow::kNextOrBranch},
    {Op::kIfIcmpne, "if_icmpne", Operands::kBranch16, Stack{"II>"}, Flow::kNextOrBranch},
    {Op::kIfIcmplt, "if_icmplt", Operands::kBranch16, Stack{"II>"}, Flow::kNextOrBranch},
    {Op::kIfIcmpge, "if_icmpge", Operands::kBranch16, Stack{"II>"}, Flow::kNextOrBranch},
    {Op::kIfIcmpgt, "if_icmpgt", Operands::kBranch16, Stack{"II>"}, Flow::kNextOrBranch},
    {Op::kIfIcmple, "if_icmple", Operands::kBranch16, Stack{"II>"}, Flow::kNextOrBranch},
    {Op::kIfAcmpeq, "if_acmpeq", Operands::kBranch16, Stack{"AA>"}, Flow::kNextOrBranch},
    {Op::kIfAcmpne, "if_acmpne", Operands::kBranch16, Stack{"AA>"}, Flow::kNextOrBranch},
    {Op::kGoto, "goto", Operands::kBranch16, Stack{">"}, Flow::kBranch},
    {Op::kJsr, "jsr", Operands::kBranch16, Stack{}, Flow::kSubroutine},
    {Op::kRet, "ret", Operands::kLocal, Stack{">"}, Flow::kSubroutineReturn},
    {Op::kTableswitch, "tableswitch", Operands::kVariable, Stack{"I>"}, Flow::kSwitch},
    {Op::kLookupswitch, "lookupswitch", Operands::kVariable, Stack{"I>"}, Flow::kSwitch},
    {Op::kIreturn, "ireturn", Operands::kNone, Stack{"I>"}, Flow::kReturn},
    {Op::kLreturn, "lreturn", Operands::kNone, Stack{"J>"}, Flow::kReturn},
    {Op::kFreturn, "freturn", Operands::kNone, Stack{"F>"}, Flow::kReturn},
    {Op::kDreturn, "dreturn", Operands::kNone, Stack{"D>"}, Flow::kReturn},
    {Op::kAreturn, "areturn", Operands::kNone, Stack{"A>"}, Flow::kReturn},
    {Op::kReturn, "return", Operands::kNone, Stack{">"}, Flow::kReturn},
    {Op::kGetstatic, "getstatic", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kPutstatic, "putstatic", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kGetfield, "getfield", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kPutfield, "putfield", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kInvokevirtual, "invokevirtual", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kInvokespecial, "invokespecial", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kInvokestatic, "invokestatic", Operands::kConstant, Stack{}, Flow::kNextOrThrow},
    {Op::kInvokeinterface, "invokeinterface", Operands::kCall32, Stack{}, Flow::kNextOrThrow},
    {Op::kInvokedynamic, "invokedynamic", Operands::kCall32, Stack{}, Flow::kNextOrThrow},
    {Op::kNew, "new", Operands::kConstant, Stack{">A"}, Flow::kNextOrThrow},
    {Op::kNewarray, "newarray", Operands::kByte, Stack{"I>A"}, Flow::kNextOrThrow},
    {Op::kAnewarray, "anewarray", Operands::kConstant, Stack{"I>A"}, Flow::kNextOrThrow},
    {Op::kArraylength, "arraylength", Operands::kNone, Stack{"A>I"}, Flow::kNextOrThrow},
    {Op::kAthrow, "athrow", Operands::kNone, Stack{"A>"}, Flow::kThrow},
    {Op::kCheckcast, "checkcast", Operands::kConstant, Stack{"A>A"}, Flow::kNextOrThrow},
    {Op::kInstanceof, "instanceof", Operands::kConstant, Stack{"A>I"}, Flow::kNextOrThrow},
    {Op::kMonitorenter, "monitorenter", Operands::kNone, Stack{"A>"}, Flow::kNextOrThrow},
    {Op::kMonitorexit, "monitorexit", Operands::kNone, Stack{"A>"}, Flow::kNextOrThrow},
    {Op::kWide, "wide", Operands::kVariable, Stack{}, Flow::kNext},
    {Op::kMultianewarray, "multianewarray", Operands::kConstantAndByte, Stack{}, Flow::kNextOrThrow},
    {Op::kIfnull, "ifnull", Operands::kBranch16, Stack{"A>"}, Flow::kNextOrBranch},
    {Op::kIfnonnull, "ifnonnull", Operands::kBranch16, Stack{"A>"}, Flow::kNextOrBranch},
    {Op::kGotoW, "goto_w", Operands::kBranch32, Stack{">"}, Flow::kBranch},
    {Op::kJsrW, "jsr_w", Operands::kBranch32, Stack{}, Flow::kSubroutine},
};
// clang-format on

constexpr bool is_indexed_by_opcode(const OpcodeInfo (&table)[kOpcodeCount]) {
  for (int code = 0; code < kOpcodeCount; code++) {
    if (table[code].op != static_cast<Op>(code)) return false;
  }
  return true;
}
static_assert(is_indexed_by_opcode(kOpcodes));

constexpr const OpcodeInfo& info_of(Op op) { return kOpcodes[static_cast<uint8_t>(op)]; }

}  // namespace bromo
