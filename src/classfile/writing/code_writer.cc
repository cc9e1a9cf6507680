#include "classfile/writing/code_writer.h"

#include <algorithm>

#include "base/check.h"
#include "classfile/descriptor.h"
#include "classfile/primitives.h"

namespace bromo {
namespace {

constexpr uint8_t kSameFrameExtended = 251;

// Typed instructions come in families, ordered int, long, float, double, reference.
ptrdiff_t family_index(BasicType type) {
  constexpr BasicType kOrder[] = {BasicType::kInt,    BasicType::kLong,      BasicType::kFloat,
                                  BasicType::kDouble, BasicType::kReference, BasicType::kVoid};
  return std::ranges::find(kOrder, computational_type(type)) - std::begin(kOrder);
}

Op typed(Op op_for_int, BasicType type) {
  return static_cast<Op>(to_number(op_for_int) + family_index(type));
}

int slots_of(std::string_view descriptor) { return slot_count(basic_type_of(descriptor[0])); }

void write_attribute_with(ByteWriter& out, CpIndex name, const ByteWriter& info) {
  out.index(name);
  out.u4(info.size());
  out.append(info.bytes());
}

}  // namespace

void CodeWriter::op(Op op, int growth) {
  code_.u1(to_number(op));
  depth_ += growth;
  max_depth_ = std::max(max_depth_, depth_);
}

void CodeWriter::op_with_constant(Op op, CpIndex index, int growth) {
  this->op(op, growth);
  code_.index(index);
}

void CodeWriter::push_int(int32_t value) {
  if (value >= -1 && value <= 5) return op(static_cast<Op>(to_number(Op::kIconst0) + value), 1);
  if (value != static_cast<int16_t>(value)) {
    return op_with_constant(Op::kLdcW, class_.int_number(value), 1);
  }
  op(Op::kSipush, 1);
  code_.u2(static_cast<uint16_t>(value));
}

void CodeWriter::push_long(uint64_t bits) {
  op_with_constant(Op::kLdc2W, class_.long_number(bits), 2);
}

void CodeWriter::push_string(std::string_view text) {
  op_with_constant(Op::kLdcW, class_.string(text), 1);
}

void CodeWriter::push_class(std::string_view name) {
  op_with_constant(Op::kLdcW, class_.class_named(name), 1);
}

void CodeWriter::access_local(Op op_for_int, Op op_for_int_0, BasicType type, int local,
                              int growth) {
  constexpr int kShortForms = 4;  // Of each type. A shorter method is likelier to be inlined.
  BROMO_CHECK(local <= UINT8_MAX);
  if (local < kShortForms) {
    op(static_cast<Op>(to_number(op_for_int_0) + kShortForms * family_index(type) + local), growth);
  } else {
    op(typed(op_for_int, type), growth);
    code_.u1(local);
  }
  max_locals_ = std::max(max_locals_, local + slot_count(type));
}

void CodeWriter::load(BasicType type, int local) {
  access_local(Op::kIload, Op::kIload0, type, local, slot_count(type));
}

void CodeWriter::store(BasicType type, int local) {
  access_local(Op::kIstore, Op::kIstore0, type, local, -slot_count(type));
}

void CodeWriter::return_value(BasicType type) { op(typed(Op::kIreturn, type), -depth_); }

void CodeWriter::new_object(std::string_view name) {
  op_with_constant(Op::kNew, class_.class_named(name), 1);
  op(Op::kDup, 1);
}

void CodeWriter::class_op(Op op, std::string_view name) {
  op_with_constant(op, class_.class_named(name), 0);
}

void CodeWriter::get_static(std::string_view holder, std::string_view name,
                            std::string_view descriptor) {
  op_with_constant(Op::kGetstatic, class_.member(CpTag::kFieldref, holder, name, descriptor),
                   slots_of(descriptor));
}

void CodeWriter::get_field(std::string_view holder, std::string_view name,
                           std::string_view descriptor) {
  op_with_constant(Op::kGetfield, class_.member(CpTag::kFieldref, holder, name, descriptor),
                   slots_of(descriptor) - 1);
}

void CodeWriter::put_field(std::string_view holder, std::string_view name,
                           std::string_view descriptor) {
  op_with_constant(Op::kPutfield, class_.member(CpTag::kFieldref, holder, name, descriptor),
                   -slots_of(descriptor) - 1);
}

void CodeWriter::invoke(Op op, std::string_view holder, std::string_view name,
                        std::string_view descriptor, bool is_interface) {
  CpTag tag = is_interface ? CpTag::kInterfaceMethodref : CpTag::kMethodref;
  int argument_slots = parameter_slots(descriptor) + (op == Op::kInvokestatic ? 0 : 1);
  op_with_constant(op, class_.member(tag, holder, name, descriptor),
                   slots_of(return_descriptor(descriptor)) - argument_slots);
  if (op == Op::kInvokeinterface) {
    code_.u1(argument_slots);
    code_.u1(0);
  }
}

void CodeWriter::widen(BasicType from, BasicType to) {
  from = computational_type(from);
  if (from == computational_type(to)) return;
  int growth = slot_count(to) - slot_count(from);
  if (to == BasicType::kLong) return op(Op::kI2l, growth);
  if (from == BasicType::kFloat) return op(Op::kF2d, growth);
  if (from == BasicType::kLong) return op(to == BasicType::kFloat ? Op::kL2f : Op::kL2d, growth);
  op(to == BasicType::kFloat ? Op::kI2f : Op::kI2d, growth);
}

void CodeWriter::box(BasicType type) {
  std::string_view box = box_class_name(type);
  invoke(Op::kInvokestatic, box, "valueOf", fmt::format("({})L{};", descriptor_char(type), box));
}

void CodeWriter::unbox(std::string_view holder, BasicType type) {
  invoke(Op::kInvokevirtual, holder, fmt::format("{}Value", primitive_name(type)),
         fmt::format("(){}", descriptor_char(type)));
}

void CodeWriter::branch(Op op, int operands, Label& label) {
  label.push_back(code_.size());
  this->op(op, -operands);
  code_.u2(0);
}

void CodeWriter::bind(const Label& label) {
  BROMO_ASSERT(depth_ == 0);
  for (size_t branch : label) code_.patch_u2(branch + 1, code_.size() - branch);
  bound_positions_.push_back(code_.size());
}

ByteWriter CodeWriter::stack_map_table() const {
  ByteWriter table;
  table.u2(bound_positions_.size());
  size_t base = 0;
  for (size_t position : bound_positions_) {
    table.u1(kSameFrameExtended);
    table.u2(position - base);
    base = position + 1;
  }
  return table;
}

void CodeWriter::write_attribute(ByteWriter& out) const {
  ByteWriter info;
  info.u2(max_depth_);
  info.u2(max_locals_);
  info.u4(code_.size());
  info.append(code_.bytes());
  info.u2(0);  // Exception handlers.
  bool has_branches = !bound_positions_.empty();
  info.u2(has_branches ? 1 : 0);  // Attributes.
  if (has_branches) write_attribute_with(info, class_.utf8("StackMapTable"), stack_map_table());
  write_attribute_with(out, class_.utf8("Code"), info);
}

}  // namespace bromo
