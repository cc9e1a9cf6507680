#include "x64/backend/folding.h"

#include "compiler/ir/faults.h"
#include "compiler/ir/uses.h"
#include "model/object.h"
#include "x64/backend/cpu.h"
#include "x64/backend/selector.h"

namespace bromo {
namespace {

using ir::Condition;
using ir::Node;
using ir::Opcode;

// What it loads is the value itself, with nothing to extend or decompress.
bool is_plain_load(const Node& node) {
  if (!node.is(Opcode::kLoad)) return node.is(Opcode::kArrayLength);
  return node.access.type != BasicType::kReference && size_in_bytes(node.access.type) >= 4 &&
         !node.access.has(ir::Access::kOrdered) && !may_reach_mapped_file(node);
}

// A reference need not be decompressed to be tested for null, nor a byte extended.
bool tests_narrow_load(const Node& user) {
  if (!has_test(user.opcode) || user.condition > Condition::kNotEqual) return false;
  const Node& load = *user.input(0);
  const Node& constant = *user.input(1);
  if (!load.is(Opcode::kLoad) || load.access.kind == ir::Access::Kind::kRaw) return false;
  if (load.access.has(ir::Access::kOrdered) || load.access.has(ir::Access::kReferent)) return false;
  if (load.access.has(ir::Access::kUncompressed)) return false;
  if (load.access.type == BasicType::kReference) return constant.is_null();
  return size_in_bytes(load.access.type) == 1 && constant.range.is_within({0, INT8_MAX}) &&
         constant.is(Opcode::kConstant);
}

// Xbyak cannot encode the conversion of a long in memory.
bool can_convert_from_memory(const Node& node) {
  if (node.is(Opcode::kBitCast)) return ir::is_floating(node.type);
  return node.is(Opcode::kConvert) && node.input(0)->type == ir::Type::kInt;
}

// The mask undoes the sign extension of a byte or short.
bool is_unsigned_load(const Node& user) {
  if (!user.is(Opcode::kAnd) || !user.input(0)->is(Opcode::kLoad)) return false;
  const Node& load = *user.input(0);
  if (load.access.has(ir::Access::kOrdered) || may_reach_mapped_file(load)) return false;
  return (load.access.type == BasicType::kByte && user.input(1)->is_number(UINT8_MAX)) ||
         (load.access.type == BasicType::kShort && user.input(1)->is_number(UINT16_MAX));
}

bool is_scaling(const Node& node) {
  return node.is(Opcode::kShl) && node.input(1)->is(Opcode::kConstant) &&
         node.input(1)->bits >= 1 && node.input(1)->bits <= 3;
}

// `x & ~y`, `x & -x` and `x & (x - 1)` are one instruction each.
bool is_bit_trick(const Node& x, const Node& mask) {
  if (mask.is(Opcode::kXor)) return mask.input(1)->is_number(-1) && !x.is_constant();
  if (mask.is(Opcode::kNeg)) return mask.input(0) == &x;
  return mask.is(Opcode::kAdd) && mask.input(0) == &x && mask.input(1)->is_number(-1);
}

bool is_integer_test(const Node& node) {
  bool is_test = node.is(Opcode::kBranch) || node.is(Opcode::kGuard) || node.is(Opcode::kTest) ||
                 node.is(Opcode::kSelect);
  return is_test && ir::is_integral(node.input(0)->type) && !ir::is_type_test(node.condition);
}

bool takes_memory_operand(const Node& node) {
  switch (node.opcode) {
    case Opcode::kAdd:
    case Opcode::kSub:
    case Opcode::kMul:
    case Opcode::kAnd:
    case Opcode::kOr:
    case Opcode::kXor:
      return true;
    default:
      return is_integer_test(node);
  }
}

bool is_tested_by(const Node& next, Node* load) {
  return (next.is(Opcode::kGuard) || next.is(Opcode::kBranch)) && next.inputs.contains(load);
}

// A load must not move past it.
bool ends_epoch(const Node& node) {
  return node.has(ir::kWrites) || (node.state != nullptr && !node.is(Opcode::kGuard));
}

class Folder {
 public:
  explicit Folder(ir::Graph& graph)
      : graph_(graph),
        use_counts_(graph.node_count()),
        epochs_(graph.node_count()),
        is_folded_(graph.node_count()) {}

  std::vector<bool> run() && {
    count_uses();
    for (const ir::Block* block : graph_.blocks) fold_within(*block);
    return std::move(is_folded_);
  }

 private:
  void count_uses() {
    uint32_t mark = graph_.new_mark();
    auto count = [&](const Node* value) { use_counts_[value->id]++; };
    ir::for_each_node(graph_, [&](const Node* node) {
      for (const Node* input : node->inputs) count(input);
      ir::for_each_unmarked_value(node->state, mark, count);
    });
  }

  void fold_within(const ir::Block& block) {
    epoch_++;
    const Node* null_checked = nullptr;  // Since the last load.
    for (uint32_t i = 0; i < block.nodes.size(); i++) {
      Node* node = block.nodes[i];
      fold_into(*node);
      // A load that may serve as a null check can do so only alone, or in a test that follows.
      bool checks_null = is_load(*node) && address_parts(*node).base == null_checked;
      if (!checks_null || is_tested_by(*block.nodes[i + 1], node)) epochs_[node->id] = epoch_;
      if (ends_epoch(*node)) epoch_++;
      if (is_load(*node)) null_checked = nullptr;
      if (node->is(Opcode::kGuard)) {
        null_checked = node->input(1)->is_null() ? node->input(0) : nullptr;
      }
    }
  }

  // No write or safepoint lies between the two, and nothing else reads the input.
  bool can_move_here(const Node& input) const {
    return epochs_[input.id] == epoch_ && use_counts_[input.id] == 1;
  }

  void fold_into(Node& user) {
    if (tests_narrow_load(user) ||
        (can_convert_from_memory(user) && is_plain_load(*user.input(0)))) {
      if (can_move_here(*user.input(0))) fold(*user.input(0));
      return;
    }
    if (!takes_memory_operand(user)) return;
    if (is_integer_test(user) && fold_mask(user)) return;
    if (is_unsigned_load(user) && can_move_here(*user.input(0)) && fold(*user.input(0))) return;
    if (fold_input(user, is_plain_load)) return;
    if (user.is(Opcode::kAnd) && cpu::has_level3()) fold_bit_trick(user);
    if (user.is(Opcode::kAdd) && ir::is_integral(user.type)) fold_input(user, is_scaling);
  }

  bool fold_input(Node& user, bool (*is_wanted)(const Node&)) {
    auto is_foldable = [&](const Node* input) {
      return is_wanted(*input) && can_move_here(*input);
    };
    if (!is_foldable(user.input(1))) {
      if (!is_foldable(user.input(0))) return false;
      if (is_integer_test(user) && is_immediate(*user.input(1))) return fold(*user.input(0));
      if (!user.has(ir::kCommutative) || user.input(1)->is_constant()) return false;
      std::swap(user.inputs[0], user.inputs[1]);
    }
    return fold(*user.input(1));
  }

  void fold_bit_trick(Node& user) {
    auto suits = [&](const Node& x, const Node& mask) {
      return is_bit_trick(x, mask) && can_move_here(mask);
    };
    if (suits(*user.input(1), *user.input(0))) std::swap(user.inputs[0], user.inputs[1]);
    if (suits(*user.input(0), *user.input(1))) fold(*user.input(1));
  }

  bool fold_mask(Node& test) {
    Node& masked = *test.input(0);
    if (test.condition != Condition::kEqual && test.condition != Condition::kNotEqual) return false;
    if (!masked.is(Opcode::kAnd) || !test.input(1)->is_number(0) || !can_move_here(masked) ||
        has_folded_load(masked, is_folded_)) {
      return false;
    }
    is_folded_[masked.input(1)->id] = false;  // `test` can do no bit trick.
    test.condition =
        test.condition == Condition::kEqual ? Condition::kNoCommonBits : Condition::kCommonBits;
    test.inputs[0] = masked.input(0);
    test.inputs[1] = masked.input(1);
    if (is_immediate(*test.input(1)) && is_plain_load(*test.input(0)) &&
        can_move_here(*test.input(0))) {
      fold(*test.input(0));
    }
    return fold(masked);
  }

  bool fold(const Node& node) {
    is_folded_[node.id] = true;
    return true;
  }

  ir::Graph& graph_;
  std::vector<uint32_t> use_counts_;
  // An epoch is a stretch of one block with no write or safepoint in it.
  std::vector<uint32_t> epochs_;  // By node: its epoch, or 0 if it must stay where it is.
  uint32_t epoch_ = 0;
  std::vector<bool> is_folded_;
};

}  // namespace

bool is_load(const Node& node) { return node.is(Opcode::kLoad) || node.is(Opcode::kArrayLength); }

std::vector<bool> find_foldable_nodes(ir::Graph& graph) { return Folder(graph).run(); }

bool has_folded_load(const Node& user, const std::vector<bool>& is_folded) {
  return std::ranges::any_of(
      user.inputs, [&](const Node* input) { return is_load(*input) && is_folded[input->id]; });
}

AddressParts address_parts(const Node& access) {
  if (access.is(Opcode::kArrayLength)) {
    return {.base = access.input(0), .displacement = Array::kLengthOffset};
  }
  AddressParts parts{access.base(), access.index(), access.access.scale, access.access.offset};
  if (parts.index != nullptr && is_immediate(*parts.index)) {
    int64_t displacement = parts.displacement + parts.index->bits * (1 << parts.scale);
    if (displacement == static_cast<int32_t>(displacement)) {
      return {.base = parts.base, .displacement = static_cast<int32_t>(displacement)};
    }
  }
  return parts;
}

}  // namespace bromo
