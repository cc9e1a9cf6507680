// Where the Parser's paths meet. A merge forgets that a value was a constant on one path, or a new
// object. So if the next few instructions test or open that value, each such path parses them for
// itself, and the paths meet only afterwards (tail duplication).
//
//   if (list.isEmpty())            branches once, not to make a boolean and again to test it.
//   find(key).isPresent()          opens a new Optional before it can meet the empty one.
#include <utility>

#include "compiler/builder/parser.h"
#include "compiler/simplify/types.h"

namespace bromo::ir {
namespace {

constexpr uint32_t kMaxPaths = 8;
constexpr int kMaxTailLength = 10;
constexpr size_t kMaxAccessorSize = 16;
constexpr uint32_t kMaxTrackedDepth = 32;

bool is_telling(const Node* value) {
  return value != nullptr &&
         (value->is_constant() || is_allocation(value) || value->is(Opcode::kBox));
}

bool is_worth_following(const Join& paths, size_t slot) {
  if (paths.arrivals.size() < 2 || paths.arrivals.size() > kMaxPaths) return false;
  bool do_they_differ = false;
  bool is_any_telling = false;
  for (const Join::Arrival& path : paths.arrivals) {
    if (path.values[slot] == nullptr) return false;
    do_they_differ |= path.values[slot] != paths.arrivals.front().values[slot];
    is_any_telling |= is_telling(path.values[slot]);
  }
  return do_they_differ && is_any_telling;
}

bool is_reference(const Join& paths, size_t slot) {
  return paths.arrivals.front().values[slot]->type == Type::kReference;
}

bool pushes_constant(Op op) {
  return is_between(op, Op::kAconstNull, Op::kSipush) || op == Op::kGetstatic;
}

// Where copies of a value, and what has been read from it, are in a frame.
struct Whereabouts {
  bool is_among_top(uint32_t slots) const { return (on_stack & ((1U << slots) - 1)) != 0; }
  void note_store(uint16_t local, bool stores_it) {
    if (stores_it) in_local = local;
    if (!stores_it && in_local == local) in_local.reset();
  }
  // `holding` says which of the pushed slots hold it.
  void note_stack_effect(uint32_t popped, uint32_t pushed, uint64_t holding) {
    on_stack = on_stack >> popped << pushed | holding;
  }

  uint64_t on_stack = 0;  // Bit i stands for the ith slot from the top.
  std::optional<uint32_t> in_local;
};

// Empty if the slot is too deep in the stack to follow.
std::optional<Whereabouts> whereabouts_of(uint32_t slot, uint32_t locals, uint32_t stack_size) {
  if (slot < locals) return Whereabouts{.in_local = slot};
  uint32_t depth = locals + stack_size - 1 - slot;
  if (depth >= kMaxTrackedDepth) return std::nullopt;
  return Whereabouts{.on_stack = uint64_t{1} << depth};
}

}  // namespace

void Parser::merge_at_block(Target& target) {
  auto slots =
      static_cast<uint32_t>(target.join.arrivals.front().values.size()) - target.lock_count;
  bool is_merge = target.join.arrivals.size() > 1;
  for (uint32_t slot = slots; is_merge && slot-- > 0;) {
    if (!is_worth_following(target.join, slot)) continue;
    Bci end = find_tail(slot, slots - method_.max_locals, is_reference(target.join, slot));
    if (end != next_bci_) return repeat_tail(target.join, slot, target.lock_count, end);
  }
  load_frame(emit_.bind(target.join), target.lock_count);
}

void Parser::merge_after_call(Invocation& call) {
  uint32_t slot = method_.max_locals + stack_size_;
  Bci end = next_bci_;
  if (slot_count(call.result_type) == 1 && is_worth_following(call.returns, 0)) {
    end = find_tail(slot, stack_size_ + 1, is_reference(call.returns, 0));
  }
  if (end == next_bci_) {
    std::span<Node*> result = emit_.bind(call.returns);
    if (!result.empty()) push(result[0]);
    return;
  }
  SlotSet live = flow_.liveness.live_before(next_bci_);
  for (Join::Arrival& path : call.returns.arrivals) {
    slots_[slot] = path.values[0];
    path.values = snapshot(live, stack(stack_size_ + 1));
  }
  repeat_tail(call.returns, slot, locks_.size(), end);
}

bool Parser::is_cheap_to_repeat(Instruction instruction) {
  Op op = instruction.op();
  if (op == Op::kCheckcast || op == Op::kInstanceof || op == Op::kGetfield) return true;
  if (!instruction.is_invoke() || op == Op::kInvokedynamic || op == Op::kInvokeinterface) {
    return false;
  }
  std::optional<LinkedCall> callee = facts_.callee_of(method_, instruction);
  return callee && callee->named != nullptr && callee->method->argument_slots == 1 &&
         callee->method->shape->code.size() <= kMaxAccessorSize;
}

// Follows the value in `slot`, and what is read from it, through the next instructions. Returns
// where the last one that gains from knowing it ends, or `next_bci_` if none does.
Bci Parser::find_tail(uint32_t slot, uint32_t stack_size, bool is_reference) {
  std::optional<Whereabouts> value = whereabouts_of(slot, method_.max_locals, stack_size);
  if (!value) return next_bci_;
  bool may_open = is_reference && compilation_.is_optimizing();
  bool follows_constant = false;
  Bci end = next_bci_;
  Bci limit = tail_end_.value_or(current_block().end);
  int length = 0;
  for (Instruction each : Instructions(method_.shape->code.span(), next_bci_, limit)) {
    auto [popped, pushed] = each.stack_effect(*method_.holder->shape);
    if (length++ == kMaxTailLength || popped > 2) break;
    bool takes_it = value->is_among_top(popped);
    if (each.ends_block()) {
      bool is_decided = takes_it && (popped == 1 || follows_constant);
      bool gains = each.info().flow != Flow::kReturn || caller_ != nullptr;
      return is_decided && gains && each.info().flow != Flow::kSwitch ? each.next() : end;
    }
    uint64_t gives = 0;
    if (each.is_load()) {
      gives = each.local() == value->in_local;
    } else if (each.is_store()) {
      value->note_store(each.local(), takes_it);
    } else if (each.op() == Op::kDup) {
      gives = takes_it ? 0b11 : 0;
    } else if (takes_it && may_open && is_cheap_to_repeat(each)) {
      gives = pushed > 0;
      if (each.op() != Op::kCheckcast) end = each.next();
    } else if (!pushes_constant(each.op())) {
      break;
    }
    follows_constant = pushes_constant(each.op());
    value->note_stack_effect(popped, pushed, gives);
  }
  return end;
}

// Each of `paths` has a whole frame. Those with nothing telling in `slot` go together.
void Parser::repeat_tail(const Join& paths, uint32_t slot, uint32_t lock_count, Bci end) {
  Bci start = next_bci_;
  Join others;
  Join after;
  auto parse_tail = [&](std::span<Node*> frame) {
    load_frame(frame, lock_count);
    next_bci_ = start;
    parse_until(end);
    if (!emit_.is_reachable()) return;
    emit_.arrive(after, snapshot(flow_.liveness.live_before(end), stack(stack_size_)));
  };
  std::optional<Bci> outer_end = std::exchange(tail_end_, end);
  for (const Join::Arrival& path : paths.arrivals) {
    emit_.resume(path.block);
    is_telling(path.values[slot]) ? parse_tail(path.values) : emit_.arrive(others, path.values);
  }
  if (!others.arrivals.empty()) parse_tail(emit_.bind(others));
  tail_end_ = outer_end;
  next_bci_ = end;
  std::span<Node*> frame = emit_.bind(after);
  if (emit_.is_reachable()) load_frame(frame, lock_count);
}

}  // namespace bromo::ir
