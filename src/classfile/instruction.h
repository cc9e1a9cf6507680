// Decodes bytecode. An Instruction hides the encodings that exist only to save space: `iload_2`
// and `wide iload 2` both read as `iload` of local 2, `ldc_w` as `ldc`, and `goto_w` as `goto`.
//
//   for (Instruction instruction : Instructions(method.code.span())) ...
#pragma once

#include <cstdint>
#include <span>

#include "base/bits.h"
#include "classfile/big_endian.h"
#include "classfile/opcode_table.h"
#include "classfile/types.h"

namespace bromo {

struct ClassShape;

// The length of the instruction at `bci`, or 0 if it is illegal or runs past the end of `code`.
// Everything else here trusts the code to have passed this test.
uint32_t checked_length(std::span<const uint8_t> code, Bci bci);

// Distances between opcodes of one family, such as `iload` to `aload`.
constexpr int operator-(Op left, Op right) { return to_number(left) - to_number(right); }
constexpr Op operator+(Op op, int distance) { return static_cast<Op>(to_number(op) + distance); }
constexpr bool is_between(Op op, Op first, Op last) { return first <= op && op <= last; }

struct SwitchCase {
  int32_t key;
  Bci target;
};

// In slots.
struct StackEffect {
  int popped, pushed;
};

class Instruction {
 public:
  Instruction(std::span<const uint8_t> code, Bci bci)
      : bytes_(code.data() + to_number(bci)), bci_(bci), op_(general_form(bytes_)) {}

  Bci bci() const { return bci_; }
  Op op() const { return op_; }
  Op encoded_op() const { return static_cast<Op>(bytes_[0]); }
  const OpcodeInfo& info() const { return info_of(op_); }
  const uint8_t* bytes() const { return bytes_; }
  uint32_t length() const {
    uint32_t fixed = info_of(encoded_op()).length;
    return fixed != 0 ? fixed : variable_length();
  }
  Bci next() const { return Bci{to_number(bci_) + length()}; }

  bool is_load() const { return is_between(op_, Op::kIload, Op::kAload); }
  bool is_store() const { return is_between(op_, Op::kIstore, Op::kAstore); }
  bool is_invoke() const { return is_between(op_, Op::kInvokevirtual, Op::kInvokedynamic); }
  bool is_field_access() const { return is_between(op_, Op::kGetstatic, Op::kPutfield); }
  bool falls_through() const { return info().flow <= Flow::kNextOrBranch; }
  bool ends_block() const { return info().flow >= Flow::kNextOrBranch; }

  // Of a load, a store, `iinc` or `ret`.
  uint16_t local() const {
    Op encoded = encoded_op();
    if (encoded == op_) return bytes_[1];
    if (encoded == Op::kWide) return read_u2(bytes_ + 2);
    return (encoded - (is_load() ? Op::kIload0 : Op::kIstore0)) % kShortFormsPerType;
  }
  int32_t increment() const {
    return encoded_op() == Op::kWide ? read_s2(bytes_ + 4) : static_cast<int8_t>(bytes_[2]);
  }
  // Of `iconst_<i>`, `bipush` or `sipush`.
  int32_t int_constant() const {
    if (op_ == Op::kBipush) return static_cast<int8_t>(bytes_[1]);
    return op_ == Op::kSipush ? read_s2(bytes_ + 1) : op_ - Op::kIconst0;
  }
  // In the execution form, `invokedynamic` has a `call_site` instead.
  CpIndex cp_index() const {
    return encoded_op() == Op::kLdc ? CpIndex{bytes_[1]} : read_index(bytes_ + 1);
  }
  uint32_t call_site() const { return read_u4(bytes_ + 1); }
  BasicType element_type() const { return static_cast<BasicType>(bytes_[1]); }  // Of `newarray`.
  int dimensions() const { return bytes_[3]; }  // Of `multianewarray`.

  Bci branch_target() const {
    bool is_long = info_of(encoded_op()).operands == Operands::kBranch32;
    return relative(is_long ? read_s4(bytes_ + 1) : read_s2(bytes_ + 1));
  }

  // Both switches read alike: a default, and cases in the order of their keys.
  Bci default_target() const { return relative(read_s4(switch_table())); }
  uint32_t case_count() const;
  SwitchCase case_at(uint32_t index) const;

  // Visits each place that this may jump to. The next instruction and handlers are not among them.
  template <typename Visit>
  void for_each_target(Visit visit) const {
    if (info().operands == Operands::kBranch16) visit(branch_target());
    if (info().flow != Flow::kSwitch) return;
    visit(default_target());
    for (uint32_t i = 0, count = case_count(); i < count; i++) visit(case_at(i).target);
  }

  // These need the execution form. The descriptor is that of a field access or an invocation.
  std::string_view descriptor(const ClassShape& shape) const;
  StackEffect stack_effect(const ClassShape& shape) const;
  // What a field access, an invocation or `ldc` pushes: kVoid if nothing.
  BasicType result_type(const ClassShape& shape) const;

 private:
  static constexpr int kShortFormsPerType = 4;

  static Op general_form(const uint8_t* bytes) {
    auto op = static_cast<Op>(bytes[0]);
    if (is_between(op, Op::kIload0, Op::kAload3)) {
      return Op::kIload + (op - Op::kIload0) / kShortFormsPerType;
    }
    if (is_between(op, Op::kIstore0, Op::kAstore3)) {
      return Op::kIstore + (op - Op::kIstore0) / kShortFormsPerType;
    }
    if (op == Op::kLdcW) return Op::kLdc;
    if (op < Op::kWide) return op;
    if (op == Op::kWide) return static_cast<Op>(bytes[1]);
    if (op == Op::kGotoW) return Op::kGoto;
    return op == Op::kJsrW ? Op::kJsr : op;
  }

  uint32_t variable_length() const;
  Bci relative(int32_t offset) const {
    return Bci{to_number(bci_) + static_cast<uint32_t>(offset)};
  }
  // A switch's operands start at a multiple of four from the start of the code.
  const uint8_t* switch_table() const { return bytes_ + 4 - to_number(bci_) % 4; }

  const uint8_t* bytes_;
  Bci bci_;
  Op op_;
};

// The instructions of a method, or those that start in [start, end).
class Instructions {
 public:
  struct Iterator {
    Instruction operator*() const { return {code, bci}; }
    void operator++() { bci = (**this).next(); }
    bool operator!=(Bci end) const { return bci < end; }

    std::span<const uint8_t> code;
    Bci bci;
  };

  explicit Instructions(std::span<const uint8_t> code)
      : Instructions(code, Bci{0}, static_cast<Bci>(code.size())) {}
  Instructions(std::span<const uint8_t> code, Bci start, Bci end)
      : code_(code), start_(start), end_(end) {}

  Iterator begin() const { return {code_, start_}; }
  Bci end() const { return end_; }

 private:
  std::span<const uint8_t> code_;
  Bci start_, end_;
};

}  // namespace bromo
