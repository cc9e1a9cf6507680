#include "fuzz/support/class_checks.h"

#include <optional>
#include <vector>

#include "base/check.h"
#include "classfile/attributes.h"
#include "classfile/basic_blocks.h"
#include "classfile/local_liveness.h"
#include "classfile/null_pointer_message.h"
#include "classfile/reference_map.h"
#include "classfile/slot_types.h"

namespace bromo::fuzz {
namespace {

void read_constant(const ClassShape& shape, CpIndex index) {
  switch (shape.tag_at(index)) {
    case CpTag::kClass:
      shape.class_name_at(index);
      break;
    case CpTag::kString:
    case CpTag::kMethodType:
      shape.text_at(index);
      break;
    case CpTag::kFieldref:
    case CpTag::kMethodref:
    case CpTag::kInterfaceMethodref:
      shape.class_name_at(shape.member_at(index).class_index);
      break;
    case CpTag::kMethodHandle:
      shape.member_at(shape.method_handle_at(index).member);
      break;
    case CpTag::kDynamic:
    case CpTag::kInvokeDynamic:
      shape.method_handle_at(
          bootstrap_method(shape, shape.dynamic_at(index).bootstrap_index).method_handle);
      break;
    default:
      break;
  }
}

void read_classes(const ClassShape& shape, const std::vector<CpIndex>& indices) {
  for (CpIndex index : indices) {
    if (index != CpIndex{0}) BROMO_CHECK(shape.tag_at(index) == CpTag::kClass);
  }
}

void read_class_attributes(const ClassShape& shape) {
  for (const InnerClassEntry& entry : inner_classes(shape)) {
    read_classes(shape, {entry.inner_class, entry.outer_class});
    if (entry.inner_name != CpIndex{0}) shape.utf8_at(entry.inner_name);
  }
  if (const auto enclosing = enclosing_method(shape)) {
    shape.class_name_at(enclosing->class_index);
    if (enclosing->name_and_type != CpIndex{0}) shape.name_and_type_at(enclosing->name_and_type);
  }
  read_classes(shape, {shape.super_class, nest_host(shape)});
  read_classes(shape, nest_members(shape));
  if (const auto permitted = permitted_subclasses(shape)) read_classes(shape, *permitted);
  if (const auto components = record_components(shape)) {
    for (const RecordComponent& each : *components) generic_signature(shape, each.attributes);
  }
  generic_signature(shape, shape.attributes);
  source_file(shape);
}

void read_method_attributes(const ClassShape& shape, const MethodShape& method) {
  read_classes(shape, declared_exceptions(shape, method));
  generic_signature(shape, method.attributes);
  method_parameters(shape, method);
  original_code(shape, method);
  line_number(shape, method, Bci{0});
  local_variables(shape, method);
  local_variable_types(shape, method);
}

// Follows every path by the opcode table alone, and so is a second opinion on the verifier's.
class PathCheck {
 public:
  PathCheck(const ClassShape& shape, const MethodShape& method)
      : shape_(shape),
        method_(method),
        blocks_(method),
        maps_(shape, method),
        types_(shape, method, blocks_),
        depths_(blocks_.size()) {}

  void run() {
    reach(0, 0);
    while (!pending_.empty()) {
      const uint32_t block = pending_.back();
      pending_.pop_back();
      follow(blocks_[block], *depths_[block]);
    }
    // No local is read before it is written.
    LocalLiveness(shape_, method_, blocks_).live_in(0).for_each([&](uint32_t local) {
      BROMO_CHECK(local < method_.argument_slots);
    });
  }

 private:
  void reach(uint32_t block, int depth) {
    if (!depths_[block]) {
      depths_[block] = depth;
      pending_.push_back(block);
    }
    BROMO_CHECK(depths_[block] == depth && depth <= method_.max_stack);
  }

  void follow(const BytecodeBlock& block, int depth) {
    for (uint32_t handler : block.handlers) reach(blocks_.index_of_handler(handler), 1);
    SlotTypes types = types_.before(block.start);
    for (Instruction instruction : blocks_.instructions(block)) {
      check_references(instruction, depth);
      check_types(instruction, depth, types);
      types.execute(shape_, instruction);
      if (messages_left_-- > 0) null_pointer_message(shape_, method_, instruction.bci());
      const StackEffect effect = instruction.stack_effect(shape_);
      BROMO_CHECK(depth >= effect.popped);
      depth += effect.pushed - effect.popped;
      BROMO_CHECK(depth <= method_.max_stack);
    }
    for (uint32_t successor : block.successors) reach(successor, depth);
  }

  void check_types(Instruction instruction, int depth, const SlotTypes& types) const {
    BROMO_CHECK(static_cast<int>(types.size()) == method_.max_locals + depth);
    if (instruction.is_load()) BROMO_CHECK(types.holds_value(instruction.local()));
  }

  // The collector must see a local as a reference just when the code uses it as one.
  void check_references(Instruction instruction, int depth) const {
    bool loads_reference = false;
    maps_.for_each_reference(instruction.bci(), [&](uint32_t slot) {
      BROMO_CHECK(static_cast<int>(slot) < method_.max_locals + depth);
      loads_reference |= instruction.is_load() && slot == instruction.local();
    });
    BROMO_CHECK(loads_reference == (instruction.op() == Op::kAload));
  }

  const ClassShape& shape_;
  const MethodShape& method_;
  const BytecodeBlocks blocks_;
  const ReferenceMaps maps_;
  const SlotTypeFlow types_;
  std::vector<std::optional<int>> depths_;  // Of the stack, at the start of each block.
  std::vector<uint32_t> pending_;
  int messages_left_ = 24;  // Each costs a pass over the method.
};

}  // namespace

void read_parsed_class(const ClassShape& shape) {
  for (size_t i = 1; i < shape.constant_count(); i++) read_constant(shape, static_cast<CpIndex>(i));
  BROMO_CHECK(constant_pool_end(shape) < shape.bytes.size());
  read_class_attributes(shape);
  for (const FieldShape& field : shape.fields) generic_signature(shape, field.attributes);
  for (const MethodShape& method : shape.methods) read_method_attributes(shape, method);
}

void check_verified_class(const ClassShape& shape) {
  for (const MethodShape& method : shape.methods) {
    if (!method.code.empty()) PathCheck(shape, method).run();
  }
}

}  // namespace bromo::fuzz
