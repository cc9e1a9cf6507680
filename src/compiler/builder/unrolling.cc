// The Parser's unrolling of loops that are known to end after a few iterations. Each is parsed as
// straight code, so its variables stay constants and known objects instead of becoming phis.
//
//   for (Object each : new Object[] {a, b})       indexes the array by constants, so that can go.
//   for (p = this; p.depth > 0; p = p.previous)   follows a chain of new objects, as a stream does.
#include <cstdlib>
#include <utility>
#include <vector>

#include "compiler/builder/parser.h"

namespace bromo::ir {
namespace {

constexpr int64_t kMaxIterations = 8;
// For all iterations together: bytes of bytecode as foreseen, and nodes as they are made.
constexpr int64_t kMaxSize = 320;
constexpr uint32_t kMaxGrowth = 600;

bool pushes_int_constant(Op op) {
  return is_between(op, Op::kIconstM1, Op::kIconst5) || op == Op::kBipush || op == Op::kSipush;
}

bool compares_by_order(Op op) {
  return is_between(op, Op::kIflt, Op::kIfle) || is_between(op, Op::kIfIcmplt, Op::kIfIcmple);
}

}  // namespace

// `position` is that of the loop's header in MethodFlow::order.
void Parser::unroll_while_short(size_t position) {
  uint32_t header = flow_.order()[position];
  if (!compilation_.is_optimizing() || flow_.visit(header).side_entries != 0) return;
  Join& entries = targets_[header].join;
  uint32_t most_nodes = graph_.node_count() + kMaxGrowth;
  for (int done = 0; done <= kMaxIterations && !entries.arrivals.empty(); done++) {
    std::span<Node*> frame = emit_.bind(entries);
    entries = {};
    visit_ = header;
    std::optional<int64_t> left = find_iterations_left(frame);
    emit_.arrive(entries, frame);
    if (!left || *left > kMaxIterations) return;
    bool is_too_large = *left * flow_.size_of_loop(flow_.visit(header).block) > kMaxSize ||
                        graph_.node_count() > most_nodes;
    if (is_too_large && *left > 0) return;
    parse_iteration(position);
    if (!compilation_.failure.empty()) return;
  }
}

// Back edges gather at the header as the entries did, and exits wait for their blocks' turn.
void Parser::parse_iteration(size_t position) {
  std::span<const uint32_t> order = flow_.order();
  uint32_t header = order[position];
  Target entry = std::exchange(targets_[header], {});
  next_bci_ = current_block().start;
  load_frame(emit_.bind(entry.join), entry.lock_count);
  parse_until(current_block().end);

  std::vector<uint32_t> body;
  for (size_t i = position + 1; i < order.size() && compilation_.failure.empty(); i++) {
    if (!flow_.is_in_loop_of(order[i], header)) continue;
    parse_visit(i);
    body.push_back(order[i]);
  }
  for (uint32_t visit : body) targets_[visit] = {};
}

// What the instruction would push, if that is known without running anything. Otherwise null.
Node* Parser::foresee(Instruction instruction, std::span<Node*> frame, std::vector<Node*>& stack) {
  Op op = instruction.op();
  if (op == Op::kIload || op == Op::kAload) return frame[instruction.local()];
  if (pushes_int_constant(op)) return graph_.int_constant(instruction.int_constant());
  if ((op != Op::kGetfield && op != Op::kArraylength) || stack.empty()) return nullptr;
  Node* object = stack.back();
  stack.pop_back();
  if (op == Op::kArraylength) return object->is(Opcode::kNewArray) ? object->input(1) : nullptr;
  Field* field = object->is(Opcode::kNew) ? facts_.field_of(method_, instruction) : nullptr;
  if (field == nullptr) return nullptr;
  Node* load =
      new_access(graph_, Opcode::kLoad, type_of(field->type), Place::of_field(object, *field));
  return emit_.memory_of(emit_.block()).find(*load);
}

// How far apart the operands of the header's exit test are, if both are constants. That is only a
// guide: each iteration is parsed like any other code.
std::optional<int64_t> Parser::find_iterations_left(std::span<Node*> frame) {
  std::vector<Node*> stack;
  for (Instruction instruction : flow_.blocks.instructions(current_block())) {
    if (!compares_by_order(instruction.op())) {
      Node* value = foresee(instruction, frame, stack);
      if (value == nullptr) return std::nullopt;
      stack.push_back(value);
      continue;
    }
    if (instruction.info().stack.input_slots() == 1) stack.push_back(graph_.int_constant(0));
    if (stack.size() != 2 || !stack[0]->is(Opcode::kConstant) || !stack[1]->is(Opcode::kConstant)) {
      return std::nullopt;
    }
    // A loop that always ends some other way, as one of retries does, is not worth unrolling.
    uint32_t target = flow_.follow(visit_, flow_.blocks.index_at(instruction.branch_target()));
    bool is_exit_taken = !flow_.is_in_loop_of(target, visit_) &&
                         profile_.count_at(instruction.bci(), Profile::kTaken) > 0;
    return is_exit_taken ? std::optional(std::abs(stack[0]->bits - stack[1]->bits)) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace bromo::ir
