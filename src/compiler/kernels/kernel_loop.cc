// Chooses the loops that become kernels. Asking LLVM costs tens of milliseconds, so this also turns
// away those that cannot be vectorised for a reason that is plain to see.
#include <algorithm>

#include "compiler/ir/faults.h"
#include "compiler/kernels/kernel.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr float kLeastIterations = 24;
constexpr size_t kMostNodes = 200;
constexpr size_t kMostArrays = 5;  // They and `values` fill the argument registers.
constexpr size_t kMostValues = 64;

bool is_plain_access(const Loop& loop, const Node& node) {
  const Node* base = node.base();
  bool has_usable_base = base->type == Type::kReference
                             ? is_invariant(loop, base) && !base->is_null()
                             : base->type == Type::kLong;
  return (node.is(kLoad) || node.is(kStore)) && node.access.kind != Access::Kind::kField &&
         node.access.type != BasicType::kReference && !node.access.has(Access::kOrdered) &&
         has_usable_base;
}

bool is_number(const Node* node) {
  return node->type != Type::kReference && !node->is(kClassConstant);
}

bool can_be_translated(const Loop& loop, const Node& node) {
  if (has_address(node.opcode)) return is_plain_access(loop, node);
  if (!std::ranges::all_of(node.inputs, is_number)) return false;
  if (has_test(node.opcode) && (node.is(kGuard) || is_type_test(node.condition))) return false;
  if ((node.is(kDiv) || node.is(kRem)) && is_integral(node.type)) {
    return node.input(1)->is(kConstant) && node.input(1)->bits > 0;
  }
  bool is_arithmetic = node.opcode >= kAdd && node.opcode <= kSelect && !node.is(kMulHigh);
  return is_arithmetic || node.is(kPhi) || node.is(kJump) || node.is(kBranch);
}

template <typename Visit>
void for_each_kernel_node(const Loop& loop, Visit visit) {
  for (const Block* block : loop.blocks) {
    for (const Node* phi : block->phis) visit(*phi);
    for (const Node* node : block->nodes) {
      if (!is_left_out_of_kernel(*node)) visit(*node);
    }
  }
}

bool has_only_the_counted_exit(const Loop& loop, const CountedLoop& counted) {
  std::span<Node*> header = loop.header->nodes.span();
  return counted.exit == header.back() &&
         std::ranges::all_of(header.subspan(1, header.size() - 2),
                             [](const Node* node) { return node->has(kPure); }) &&
         loop.header->predecessors.size() == 2 &&
         std::ranges::all_of(loop.blocks.span().subspan(1), [&](const Block* block) {
           return std::ranges::all_of(block->successors,
                                      [&](const Block* to) { return loop.contains(to); });
         });
}

bool walks_memory(const Loop& loop) {
  bool does = false;
  for_each_kernel_node(loop, [&](const Node& node) {
    if (!has_address(node.opcode) || !runs_in_every_iteration(loop, node.block)) return;
    std::optional<int64_t> base = rate_of(loop, node.base());
    std::optional<int64_t> index = rate_of(loop, node.index());
    does |= base && index &&
            std::abs(*base + (*index << node.access.scale)) == size_in_bytes(node.access.type);
  });
  return does;
}

// The additions of a sum of floats stay in order, so only the work on its terms can get quicker.
bool has_costly_terms(const Loop& loop) {
  constexpr int kDivisionCost = 6, kLeastCost = 10;
  int cost = 0;
  for_each_kernel_node(loop, [&](const Node& node) {
    if (!node.has(kPure) || !is_floating(node.type)) return;
    cost += node.is(kDiv) || node.is(kSqrt) ? kDivisionCost : 1;
  });
  return cost >= kLeastCost;
}

// Whether all that is made of the phi goes through one associative operation, as in `sum += x`.
bool is_reduction(const Loop& loop, const Node* phi) {
  std::vector<const Node*> chain{phi};
  std::optional<Opcode> operation;
  bool is_associative = true;
  for_each_kernel_node(loop, [&](const Node& node) {
    auto is_in_chain = [&](const Node* input) {
      return std::ranges::find(chain, input) != chain.end();
    };
    if (node.block == loop.header || !std::ranges::any_of(node.inputs, is_in_chain)) return;
    chain.push_back(&node);
    // LLVM sees a minimum or maximum in a comparison and a choice.
    if (node.is(kPhi) || node.is(kSelect) || node.is(kBranch)) return;
    Opcode opcode = node.is(kSub) ? kAdd : node.opcode;
    is_associative &= has_effects(opcode, kCommutative) && operation.value_or(opcode) == opcode;
    operation = opcode;
  });
  if (!is_associative || is_integral(phi->type)) return is_associative;
  if (operation == kAdd) return chain.size() == 2 && chain[1]->is(kAdd) && has_costly_terms(loop);
  return operation == kMin || operation == kMax;
}

void add_once(std::vector<Node*>& nodes, Node* node) {
  if (std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
}

void find_inputs(KernelLoop& kernel) {
  const Loop& loop = *kernel.loop;
  for (const Node* phi : loop.header->phis) kernel.values.push_back(phi->input(0));
  std::vector<Node*> invariants;
  for_each_kernel_node(loop, [&](const Node& node) {
    kernel.may_fault |= may_reach_mapped_file(node);
    bool is_header_phi = node.is(kPhi) && node.block == loop.header;
    for (Node* input : node.inputs.span().subspan(is_header_phi ? 1 : 0)) {
      if (!is_invariant(loop, input) || input->is(kConstant)) continue;
      add_once(input->type == Type::kReference ? kernel.arrays : invariants, input);
    }
  });
  kernel.values.insert(kernel.values.end(), invariants.begin(), invariants.end());
}

}  // namespace

std::optional<KernelLoop> KernelLoop::of(const Loop& loop) {
  if (loop.has_inner_loop || iterations_per_entry(loop) < kLeastIterations) return std::nullopt;
  std::optional<CountedLoop> counted = CountedLoop::of(loop);
  if (!counted || counted->tests_next_value || counted->condition == Condition::kNotEqual ||
      !counted->stride->is(kConstant) || !has_only_the_counted_exit(loop, *counted)) {
    return std::nullopt;
  }
  size_t size = 0;
  bool is_translatable = true;
  for_each_kernel_node(loop, [&](const Node& node) {
    is_translatable &= ++size <= kMostNodes && can_be_translated(loop, node);
  });
  auto is_carried_well = [&](const Node* phi) {
    return stride_of(loop, phi) != nullptr || is_reduction(loop, phi);
  };
  if (!is_translatable || !walks_memory(loop) ||
      !std::ranges::all_of(loop.header->phis, is_carried_well)) {
    return std::nullopt;
  }
  KernelLoop kernel{&loop, *counted};
  find_inputs(kernel);
  size_t most_arrays = kMostArrays - (kernel.may_fault ? 1 : 0);
  if (kernel.arrays.size() > most_arrays || kernel.values.size() > kMostValues) return std::nullopt;
  return kernel;
}

}  // namespace bromo::ir
