// A forward dataflow, in which a slot that has different types on two paths is unused.
#include "service/inspect/slot_types.h"

#include <optional>
#include <vector>

#include "classfile/basic_blocks.h"
#include "classfile/descriptor.h"

namespace bromo::inspector {
namespace {

std::string slots_of(BasicType type) {
  if (type == BasicType::kVoid) return "";
  if (type == BasicType::kReference) return "A";
  if (slot_count(type) == 2) return {descriptor_char(type), kUnusedSlot};
  return type == BasicType::kFloat ? "F" : "I";
}

std::string types_on_entry(const MethodShape& method) {
  std::string types = method.flags.is_static() ? "" : "A";
  for_each_parameter(method.descriptor.view(), [&](std::string_view parameter) {
    types += slots_of(basic_type_of(parameter[0]));
  });
  types.resize(method.max_locals, kUnusedSlot);
  return types;
}

std::string pushed_types(const ClassShape& shape, Instruction instruction,
                         std::string_view popped) {
  const Stack& stack = instruction.info().stack;
  if (instruction.op() == Op::kMultianewarray) return "A";
  if (!stack.is_fixed()) return slots_of(instruction.result_type(shape));
  std::string types;
  for (const char output : stack.outputs()) {
    types += stack.is_shuffle() ? popped[output - '0'] : output;
    if (output == 'J' || output == 'D') types += kUnusedSlot;
  }
  return types;
}

void execute(const ClassShape& shape, Instruction instruction, std::string& types) {
  const size_t kept = types.size() - instruction.stack_effect(shape).popped;
  const std::string popped = types.substr(kept);
  types.resize(kept);
  if (instruction.is_store()) types.replace(instruction.local(), popped.size(), popped);
  types += pushed_types(shape, instruction, popped);
}

}  // namespace

std::string slot_types(const ClassShape& shape, const MethodShape& method, Bci bci) {
  const BytecodeBlocks blocks(method);
  std::vector<std::optional<std::string>> on_entry(blocks.size());
  std::vector<uint32_t> pending;
  const auto flow_into = [&](uint32_t block, std::string types) {
    if (const std::optional<std::string>& earlier = on_entry[block]) {
      for (size_t i = 0; i < types.size(); i++) {
        if (types[i] != (*earlier)[i]) types[i] = kUnusedSlot;
      }
    }
    if (std::exchange(on_entry[block], types) != types) pending.push_back(block);
  };

  std::string found;
  flow_into(0, types_on_entry(method));
  while (!pending.empty()) {
    const BytecodeBlock& block = blocks[pending.back()];
    std::string types = on_entry[pending.back()].value_or("");
    pending.pop_back();
    for (const Instruction instruction : blocks.instructions(block)) {
      if (instruction.bci() == bci) found = types;
      for (const uint32_t handler : block.handlers) {
        flow_into(blocks.index_of_handler(handler), types.substr(0, method.max_locals) + "A");
      }
      execute(shape, instruction, types);
    }
    for (const uint32_t successor : block.successors) flow_into(successor, types);
  }
  return found;
}

}  // namespace bromo::inspector
