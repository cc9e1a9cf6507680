#include "compiler/ir/text.h"

#include <fmt/core.h>

#include <bit>

#include "classfile/descriptor.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

std::string name_of(const Method& method) {
  return fmt::format("{}.{}", method.holder->name, method.name());
}

std::string constant_text(const Node& node) {
  if (node.is(Opcode::kClassConstant)) return fmt::format("class:{}", node.cls->name);
  if (node.is(Opcode::kObjectConstant)) return fmt::format("object:{}", node.info.cls->name);
  switch (node.type) {
    case Type::kInt:
      return fmt::format("{}", node.bits);
    case Type::kLong:
      return fmt::format("{}L", node.bits);
    case Type::kFloat:
      return fmt::format("{}F", std::bit_cast<float>(static_cast<uint32_t>(node.bits)));
    case Type::kDouble:
      return fmt::format("{}D", std::bit_cast<double>(node.bits));
    default:
      return "null";
  }
}

std::string value_text(const Node* node) {
  if (node == nullptr) return "_";
  return node->is_constant() ? constant_text(*node) : fmt::format("v{}", node->id);
}

std::string list_text(std::span<Node* const> values) {
  std::string text;
  for (const Node* value : values) text += (text.empty() ? " " : ", ") + value_text(value);
  return text;
}

std::string access_text(const Node& node) {
  static constexpr char kKinds[][8] = {"field", "element", "raw"};
  const Access& access = node.access;
  return fmt::format(" {}:{}:{}{}{}{}", kKinds[to_number(access.kind)],
                     descriptor_char(access.type), access.offset,
                     access.has(Access::kOrdered) ? ":ordered" : "",
                     access.has(Access::kImmutable) ? ":immutable" : "",
                     access.has(Access::kNoBarrier) ? ":no_barrier" : "");
}

// What stands between the opcode and the inputs.
std::string detail_text(const Node& node) {
  using enum Opcode;
  if (has_test(node.opcode)) return fmt::format(" {}", name_of(node.condition));
  if (has_access(node.opcode)) return access_text(node);
  if (has_number(node.opcode)) return fmt::format(" {}", node.bits);
  switch (node.opcode) {
    case kCall:
    case kCallVirtual:
    case kCallInterface:
      return node.method == nullptr ? "" : " " + name_of(*node.method);
    case kCallRuntime:
    case kCallLeaf:
      return fmt::format(" {}", name_of(node.helper));
    default:
      return "";
  }
}

std::string state_text(const FrameState& innermost) {
  std::string text;
  for (const FrameState* state = &innermost; state != nullptr; state = state->caller) {
    text += fmt::format(" [{}@{}{} ]", state->method == nullptr ? "" : name_of(*state->method),
                        to_number(state->bci), list_text(state->values));
  }
  for (const VirtualObject& object : innermost.objects) {
    text += fmt::format(" {{ {}", value_text(object.identity));
    for (const VirtualObject::Field& field : object.fields) {
      text += fmt::format(" {}:{}", field.offset, value_text(field.value));
    }
    text += " }";
  }
  return text;
}

std::string successors_text(const Block& block) {
  std::string text;
  for (const Block* to : block.successors) {
    text += fmt::format("{} b{}", text.empty() ? " ->" : ",", to->id);
  }
  return text;
}

std::string heading_text(const Block& block) {
  std::string text = fmt::format("b{}:", block.id);
  if (block.predecessors.size() < 2) return text;
  text += " <-";
  for (const Block* from : block.predecessors) text += fmt::format(" b{}", from->id);
  return text;
}

}  // namespace

std::string to_text(const Node& node) {
  if (node.is_constant()) return constant_text(node);
  std::string text;
  if (node.type != Type::kVoid) text = fmt::format("v{} = {} ", node.id, name_of(node.type));
  text += name_of(node.opcode);
  text += detail_text(node) + list_text(node.inputs.span());
  if (node.is(Opcode::kGuard) || node.is(Opcode::kDeoptimize)) {
    text += fmt::format(" else {}", name_of(node.trap.reason));
  }
  if (node.is(Opcode::kBranch) && node.probability != 0.5F) {
    text += fmt::format(" chance {:.2}", node.probability);
  }
  if (node.is(Opcode::kSwitch)) {
    for (auto [key, successor] : node.table->cases) text += fmt::format(" {}:{}", key, successor);
  }
  if (node.state != nullptr) text += state_text(*node.state);
  return text;
}

std::string to_text(const Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += heading_text(*block);
    for (const Node* phi : block->phis) text += "\n  " + to_text(*phi);
    for (const Node* node : block->nodes) text += "\n  " + to_text(*node);
    text += successors_text(*block) + "\n";
  }
  return text;
}

}  // namespace bromo::ir
