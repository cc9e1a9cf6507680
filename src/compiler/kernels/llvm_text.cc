// Writes a loop as an LLVM function that counts its rounds from 0, in 64 bits.
//
// An index that moves by a constant step becomes `first + step * round`, also in 64 bits. Every
// access is within its array, so that is the int that Java computes, and LLVM need not allow for
// wrapping. A long offset or address has no such bound, and LLVM tests for wrapping itself.
//
// Names follow the order of the nodes, so the same loop always gives the same text.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "compiler/kernels/kernel.h"
#include "compiler/kernels/llvm_operations.h"

namespace bromo::ir {
namespace {

using enum Opcode;

std::string_view memory_type_of(BasicType type) {
  if (size_in_bytes(type) < 4) return size_in_bytes(type) == 1 ? "i8" : "i16";
  return llvm_name_of(type_of(type));
}

class KernelWriter : private LlvmOperations {
 public:
  explicit KernelWriter(const KernelLoop& kernel) : kernel_(kernel), loop_(*kernel.loop) {}

  std::string write() {
    write_entry();
    for (const Block* block : loop_.blocks.span().subspan(1)) write_block(*block);
    write_header();
    write_exit();
    std::string text = "define void @kernel(ptr noalias %values";
    for (size_t i = 0; i < kernel_.arrays.size(); i++) text += fmt::format(", ptr %array{}", i);
    text += kernel_.may_fault ? ") null_pointer_is_valid" : ")";
    text += " #0 {\n" + body() + "}\n";
    for (const std::string& declaration : declarations()) text += declaration + '\n';
    return text;
  }

 private:
  Value value_of(const Node* node) const {
    return node->is(kConstant) ? constant(*node) : values_.at(node);
  }
  std::string label_of(const Block* block) const {
    return fmt::format("block{}", std::ranges::find(loop_.blocks, block) - loop_.blocks.begin());
  }
  Value slot(size_t index) { return add("getelementptr i64, ptr %values, i64 {}", index); }
  Value widen(const Value& value) { return add("sext i32 {} to i64", value); }

  void write_entry() {
    line("entry:");
    for (size_t i = 0; i < kernel_.arrays.size(); i++) {
      values_[kernel_.arrays[i]] = fmt::format("%array{}", i);
    }
    const ArenaVector<Node*>& phis = loop_.header->phis;
    for (size_t i = 0; i < kernel_.values.size(); i++) {
      const Node* input = kernel_.values[i];
      Value loaded = add("load {}, ptr {}", llvm_name_of(input->type), slot(i));
      if (i >= phis.size()) {
        values_[input] = loaded;
      } else {
        first_values_[phis[i]] = loaded;
        values_[phis[i]] = fmt::format("%phi{}", i);
      }
    }
    rounds_ = count_rounds();
    line("br label %block0");
  }

  // Not positive if the loop is not entered.
  Value count_rounds() {
    const CountedLoop& counted = kernel_.counted;
    Value from = widen(first_values_.at(counted.counter));
    Value to = widen(value_of(counted.limit));
    if (!counted.is_ascending) std::swap(from, to);
    bool is_inclusive = counted.condition == Condition::kLessOrEqual ||
                        counted.condition == Condition::kGreaterOrEqual;
    int64_t stride = std::abs(counted.stride->bits);
    Value distance =
        add("add i64 {}, {}", add("sub i64 {}, {}", to, from), is_inclusive ? stride : stride - 1);
    Value rounds = add("sdiv i64 {}, {}", distance, stride);
    return add("select i1 {}, i64 {}, i64 {}",
               add("icmp slt i64 {}, {}", rounds, KernelLoop::kMostRounds), rounds,
               KernelLoop::kMostRounds);
  }

  void write_header() {
    std::string latch = label_of(loop_.header->predecessors.back());
    line("block0:");
    for (const Node* phi : loop_.header->phis) {
      line("{} = phi {} [{}, %entry], [{}, %{}]", value_of(phi), llvm_name_of(phi->type),
           first_values_.at(phi), value_of(phi->input(1)), latch);
    }
    line("%round = phi i64 [0, %entry], [%next_round, %{}]", latch);
    line("%next_round = add i64 %round, 1");
    line("br i1 {}, label %block1, label %exit", add("icmp slt i64 %round, {}", rounds_));
  }

  void write_exit() {
    line("exit:");
    for (size_t i = 0; const Node* phi : loop_.header->phis) {
      line("store {} {}, ptr {}", llvm_name_of(phi->type), value_of(phi), slot(i++));
    }
    line("ret void");
  }

  void write_block(const Block& block) {
    line("{}:", label_of(&block));
    for (const Node* phi : block.phis) {
      std::string choices;
      for (uint32_t i = 0; i < phi->inputs.size(); i++) {
        choices += fmt::format("{}[{}, %{}]", i == 0 ? "" : ", ", value_of(phi->input(i)),
                               label_of(block.predecessors[i]));
      }
      values_[phi] = add("phi {} {}", llvm_name_of(phi->type), choices);
    }
    // The header is written last and only counts, so its arithmetic moves into the body.
    if (&block == loop_.blocks[1]) {
      for (const Node* node : loop_.header->nodes) {
        if (node->has(kPure)) write_node(*node);
      }
    }
    for (const Node* node : block.nodes) {
      if (!is_left_out_of_kernel(*node)) write_node(*node);
    }
  }

  void write_node(const Node& node) {
    std::vector<Value> inputs;
    for (const Node* input : node.inputs) inputs.push_back(value_of(input));
    const ArenaVector<Block*>& successors = node.block->successors;
    switch (node.opcode) {
      case kJump:
        return line("br label %{}", label_of(successors[0]));
      case kBranch:
        return line("br i1 {}, label %{}, label %{}",
                    test(node.condition, node.input(0)->type, inputs[0], inputs[1]),
                    label_of(successors[0]), label_of(successors[1]));
      case kStore:
        return store(node, inputs[0]);
      default:
        values_[&node] = node.is(kLoad) ? load(node) : compute(node, inputs);
    }
  }

  // Of a value that has a constant step.
  Value first_value_of(const Node* node) {
    if (is_invariant(loop_, node)) return value_of(node);
    if (node->is(kPhi)) return first_values_.at(node);
    return compute(*node,
                   std::array{first_value_of(node->input(0)), first_value_of(node->input(1))});
  }

  Value index_of(const Node& access) {
    const Node* index = access.index();
    if (index == nullptr) return "0";
    if (index->type == Type::kLong) return value_of(index);
    // An access that is skipped says nothing of its index, which may then wrap unless it counts up.
    std::optional<int64_t> step = step_of(loop_, index);
    if (!step || (*step != 1 && !runs_in_every_iteration(loop_, access.block))) {
      return add("zext i32 {} to i64", value_of(index));
    }
    return add("add i64 {}, {}", widen(first_value_of(index)), add("mul i64 %round, {}", *step));
  }

  // LLVM follows a pointer only from one that is invariant.
  Value pointer_to(const Node* base) {
    if (base->type == Type::kReference) return value_of(base);
    if (is_invariant(loop_, base) || !base->is(kAdd)) {
      return add("inttoptr i64 {} to ptr", value_of(base));
    }
    size_t start = is_invariant(loop_, base->input(1)) && !base->input(1)->is(kConstant) ? 1 : 0;
    return add("getelementptr i8, ptr {}, i64 {}", pointer_to(base->input(start)),
               value_of(base->input(1 - start)));
  }

  // With the alignment, which raw memory need not have.
  std::string place_of(const Node& node) {
    bool is_raw = node.access.kind == Access::Kind::kRaw;
    Value elements =
        add("getelementptr i8, ptr {}, i64 {}", pointer_to(node.base()), node.access.offset);
    Value address = add("getelementptr {}i{}, ptr {}, i64 {}", is_raw ? "" : "inbounds ",
                        8 << node.access.scale, elements, index_of(node));
    return fmt::format("ptr {}, align {}", address, is_raw ? 1 : size_in_bytes(node.access.type));
  }

  Value load(const Node& node) {
    BasicType type = node.access.type;
    Value value = add("load {}, {}", memory_type_of(type), place_of(node));
    if (size_in_bytes(type) >= 4) return value;
    bool is_signed = type == BasicType::kByte || type == BasicType::kShort;
    return add("{} {} {} to i32", is_signed ? "sext" : "zext", memory_type_of(type), value);
  }

  void store(const Node& node, Value value) {
    std::string_view type = memory_type_of(node.access.type);
    if (size_in_bytes(node.access.type) < 4) value = add("trunc i32 {} to {}", value, type);
    line("store {} {}, {}", type, value, place_of(node));
  }

  const KernelLoop& kernel_;
  const Loop& loop_;
  std::unordered_map<const Node*, Value> values_;
  std::unordered_map<const Node*, Value> first_values_;  // Of the header's phis.
  Value rounds_;
};

}  // namespace

std::string to_llvm_text(const KernelLoop& kernel) { return KernelWriter(kernel).write(); }

}  // namespace bromo::ir
