// The Parser's branches, returns and monitors.
#include <algorithm>

#include "compiler/builder/parser.h"

namespace bromo::ir {
namespace {

// A branch must have run this often before its other side is taken to be dead.
constexpr uint64_t kMinCountToPrune = 40;
// A method in which this many pruned branches have come alive gets no more of them.
constexpr uint32_t kMaxUnreachedTraps = 12;
constexpr float kLoopExitProbability = 0.1F;

// Never quite 0 or 1.
float share_of(uint64_t count, uint64_t total) {
  constexpr float kDoubt = 0.25F;
  return (static_cast<float>(count) + kDoubt) / (static_cast<float>(total) + 2 * kDoubt);
}

}  // namespace

void Parser::conditional_branch(Instruction instruction) {
  // In the order of `ifeq` to `ifle`, and of the families that follow them.
  using enum Condition;
  constexpr Condition kConditions[] = {kEqual,          kNotEqual, kLess,
                                       kGreaterOrEqual, kGreater,  kLessOrEqual};
  Op op = instruction.op();
  int position = op >= Op::kIfnull ? op - Op::kIfnull : op - Op::kIfeq;
  bool has_two_operands = instruction.info().stack.input_slots() == 2;
  Node* right = has_two_operands    ? pop()
                : op >= Op::kIfnull ? graph_.null()
                                    : graph_.int_constant(0);
  branch({kConditions[position % std::size(kConditions)], pop(), right}, instruction);
}

bool Parser::is_never_taken(Bci target, uint32_t count, uint64_t total) const {
  return count == 0 && total >= kMinCountToPrune &&
         !bromo::has_trapped(method_, target, TrapReason::kUnreached) &&
         trap_count(method_, TrapReason::kUnreached) < kMaxUnreachedTraps;
}

float Parser::guess_probability(Bci target, Bci next) const {
  uint32_t target_depth = flow_.loops.depth(flow_.blocks.index_at(target));
  uint32_t next_depth = flow_.loops.depth(flow_.blocks.index_at(next));
  if (target_depth == next_depth) return 0.5F;
  return target_depth < next_depth ? kLoopExitProbability : 1 - kLoopExitProbability;
}

// An allocation from before the branch may be moved here, and will need a state.
void Parser::add_checkpoint(Bci target, uint32_t stack_size) {
  if (!building_.has_allocated || !compilation_.is_optimizing() || !emit_.is_reachable()) return;
  emit_.add(graph_.new_node(Opcode::kCheckpoint, Type::kVoid))->state =
      new_state(target, FrameState::Resume::kReexecute, stack_size);
}

void Parser::take_edge(Bci target, uint32_t cell) {
  if (!emit_.is_reachable()) return;
  profile_.count(bci_, cell);
  if (uint32_t count = profile_.count_at(bci_, cell); count != 0) {
    emit_.block()->frequency =
        entry_frequency_ * static_cast<float>(count) / profile_.invocations();
  }
  go_to(target);
}

void Parser::branch(Test test, Instruction instruction) {
  Bci target = instruction.branch_target();
  Bci next = instruction.next();
  // What is decided here says nothing about the method's other callers, and they nothing about it.
  if (std::optional<bool> holds = emit_.decide(test); holds && !tail_end_) {
    return go_to(*holds ? target : next);
  }

  uint32_t taken = profile_.count_at(bci_, Profile::kTaken);
  uint32_t not_taken = profile_.count_at(bci_, Profile::kNotTaken);
  uint64_t total = uint64_t{taken} + not_taken;
  // The interpreter takes over at the start of the pruned side, so only its values are kept.
  auto prune = [&](Test expected, Bci pruned) {
    emit_.guard(expected, {.reason = TrapReason::kUnreached, .needs_failure = true},
                [&] { return new_state(pruned, FrameState::Resume::kReexecute, stack_size_); });
  };
  if (is_never_taken(target, taken, total)) {
    prune(test.negated(), target);
    return take_edge(next, Profile::kNotTaken);
  }
  if (is_never_taken(next, not_taken, total)) {
    prune(test, next);
    return take_edge(target, Profile::kTaken);
  }

  Fork fork =
      emit_.branch(test, total == 0 ? guess_probability(target, next) : share_of(taken, total));
  emit_.resume(fork.if_true);
  add_checkpoint(target, stack_size_);
  take_edge(target, Profile::kTaken);
  emit_.resume(fork.if_false);
  add_checkpoint(next, stack_size_);
  take_edge(next, Profile::kNotTaken);
}

void Parser::multiway_branch(Instruction instruction) {
  // Cases with the same target share a successor, and the profile cell of the first of them.
  struct Successor {
    Bci target;
    uint32_t cell;
  };
  Arena& arena = graph_.arena();
  Node* key = pop();
  IntRange range = emit_.range_of(key);
  ArenaVector<Successor> successors;
  ArenaVector<SwitchTable::Case> cases;
  std::span<uint32_t> successor_by_block = arena.array<uint32_t>(flow_.blocks.size());
  successors.push_back(arena, {instruction.default_target(), instruction.case_count()});
  for (uint32_t i = 0; i < instruction.case_count(); i++) {
    auto [value, target] = instruction.case_at(i);
    if (range == IntRange{value, value}) return go_to(target);
    if (target == instruction.default_target()) continue;
    uint32_t& successor = successor_by_block[flow_.blocks.index_at(target)];
    if (successor == 0) {
      successor = successors.size();
      successors.push_back(arena, {target, i});
    }
    cases.push_back(arena, {value, successor});
  }
  if (cases.empty() || range.min == range.max) return go_to(instruction.default_target());

  uint64_t total = 0;
  for (const Successor& successor : successors) total += profile_.count_at(bci_, successor.cell);
  Node* node = emit_.add(graph_.new_node(Opcode::kSwitch, Type::kVoid, {key}));
  node->table = arena.make<SwitchTable>(cases.span(), arena.array<float>(successors.size()));
  for (uint32_t i = 0; i < successors.size(); i++) {
    auto [target, cell] = successors[i];
    uint32_t count = profile_.count_at(bci_, cell);
    float probability = total == 0 ? 1.0F / successors.size() : share_of(count, total);
    node->table->probabilities[i] = probability;
    emit_.add_successor(node->block, probability);
    if (is_never_taken(target, count, total / successors.size())) {
      emit_.deoptimize({TrapReason::kUnreached},
                       new_state(target, FrameState::Resume::kReexecute, stack_size_));
    }
    add_checkpoint(target, stack_size_);
    take_edge(target, cell);
  }
}

// It leaves the frame as it is, since another path may go on with that.
void Parser::return_from_method() {
  if (locks_.size() != (method_.flags.is_synchronized() ? 1 : 0)) {
    return emit_.deoptimize({TrapReason::kUnbalancedLock, true}, state_before());
  }
  if (!locks_.empty()) unlock(locks_.front());
  Node* result = nullptr;
  if (method_.return_type != BasicType::kVoid) {
    result = emit_.narrow(method_.return_type, stack(stack_size_).last(method_.result_slots)[0]);
  }
  if (caller_ != nullptr) return caller_->return_to(*invocation_, result);
  result == nullptr ? emit_.end(Opcode::kReturn) : emit_.end(Opcode::kReturn, {result});
}

void Parser::lock(Node* object, FrameState* state) {
  emit_.add(graph_.new_node(Opcode::kLock, Type::kVoid, {object}))->state = state;
  locks_.push_back(graph_.arena(), object);
}

void Parser::unlock(Node* object) {
  emit_.add(graph_.new_node(Opcode::kUnlock, Type::kVoid, {object}));
}

void Parser::exit_monitor() {
  constexpr Trap kUnbalanced{TrapReason::kUnbalancedLock, true};
  Node* object = pop();
  if (locks_.size() <= (method_.flags.is_synchronized() ? 1 : 0)) {
    return emit_.deoptimize(kUnbalanced, state_before());
  }
  emit_.guard({Condition::kEqual, object, locks_.back()}, kUnbalanced,
              [&] { return state_before(); });
  unlock(locks_.pop_back());
}

}  // namespace bromo::ir
