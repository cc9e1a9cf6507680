// The Parser's tests for the receivers that a call has seen. Each method that enough of them select
// is called directly, and so can be inlined. The rest are left to the dispatch tables or, if the
// profile has seen no others, to a trap.
#include <algorithm>
#include <vector>

#include "compiler/builder/parser.h"
#include "compiler/simplify/metadata.h"

namespace bromo::ir {

// A method that some of the receivers select.
struct SeenTarget {
  Method* method;
  std::vector<SeenReceiver> receivers;  // The commonest first.
  float share = 0;
};

namespace {

constexpr size_t kMaxTargets = 4;
// With more, one test of the selected method is cheaper than a test of each class.
constexpr size_t kMaxClassTests = 2;

// How common a target must be to get a test of its own, if there are more than two classes.
constexpr float kShareToCall = 0.7F;
constexpr float kShareToInline = 0.2F;
constexpr float kShareIfSmall = 0.06F;
constexpr size_t kSmallSize = 16;

struct SeenTargets {
  std::vector<SeenTarget> all;  // The commonest first.
  bool is_complete;             // They are those of every receiver so far.
};

SeenTargets group_by_target(const SeenReceivers& seen, Method& resolved, const Class& required,
                            ReferenceInfo info) {
  SeenTargets targets{{}, seen.is_complete};
  for (SeenReceiver receiver : seen.all) {
    Class& cls = *receiver.cls;
    if (info.cls != nullptr && !cls.is_subtype_of(*info.cls)) continue;
    Method* method = cls.is_subtype_of(required) ? select_runnable(cls, resolved) : nullptr;
    targets.is_complete &= method != nullptr;
    if (method == nullptr) continue;
    auto target = std::ranges::find(targets.all, method, &SeenTarget::method);
    if (target == targets.all.end()) target = targets.all.insert(target, {method});
    target->receivers.push_back(receiver);
    target->share += receiver.share;
  }
  std::ranges::sort(targets.all, std::greater(), &SeenTarget::share);
  return targets;
}

// Whether the class's table has a method of the target's holder. That can only be the target.
Test selects(Emitter& emit, Node* cls, const Method& resolved, const Method& target) {
  size_t slot = sizeof(Class) + resolved.table_index * sizeof(Low<Method>);
  Node* selected = load_raw(emit, BasicType::kInt, cls, slot);
  return {Condition::kEqual, load_raw(emit, BasicType::kInt, selected, offsetof(Method, holder)),
          emit.graph().class_constant(target.holder)};
}

bool is_tested_by_method(const SeenTarget& target, const Method& resolved) {
  return target.receivers.size() > kMaxClassTests && resolved.dispatch == Dispatch::kVirtual &&
         !target.method->holder->is_interface();
}

}  // namespace

// Leaves control where the receiver is of none of the classes that were tested for, if it can be.
void Parser::call_seen_classes(Invocation& call, Method& resolved, Class& required) {
  if (!emit_.is_reachable()) return;
  float frequency = emit_.block()->frequency;
  // A branch at the end of the block has counted it. The frequency may be only a guess.
  Instruction last(method_.shape->code.span(), current_block().last);
  float runs = 0;
  if (last.info().flow == Flow::kNextOrBranch) {
    for (uint32_t cell : {Profile::kTaken, Profile::kNotTaken}) {
      runs += static_cast<float>(profile_.count_at(last.bci(), cell));
    }
  }
  SeenReceivers seen = profile_.receivers_at(
      bci_, runs > 0 ? runs / profile_.invocations() : frequency / entry_frequency_);
  SeenTargets targets = group_by_target(seen, resolved, required, emit_.info_of(call.arguments[0]));

  auto is_not_worth_a_test = [&](const SeenTarget& target) {
    if (target.share >= kShareToCall) return false;
    bool is_small = target.method->shape->code.size() <= kSmallSize;
    return target.share < (is_small ? kShareIfSmall : kShareToInline) ||
           !building_.inlining.would_inline(
               call_site(call, *target.method, frequency * target.share));
  };
  size_t count = targets.all.size();
  if (seen.is_polymorphic) std::erase_if(targets.all, is_not_worth_a_test);
  targets.all.resize(std::min(targets.all.size(), kMaxTargets));
  bool is_complete = targets.is_complete && targets.all.size() == count &&
                     !has_trapped(TrapReason::kUnexpectedClass);

  float remaining_share = 1;
  for (const SeenTarget& target : targets.all) {
    call_if_selected(call, resolved, target, remaining_share,
                     is_complete && &target == &targets.all.back());
    remaining_share -= target.share;
  }
}

// `remaining_share` is that of the receivers that get this far.
void Parser::call_if_selected(Invocation& call, const Method& resolved, const SeenTarget& target,
                              float remaining_share, bool is_certain) {
  constexpr float kDoubt = 0.02F;
  if (!emit_.is_reachable()) return;
  Join matched;
  auto match = [&](Test test, float share, bool is_last) {
    if (is_last && is_certain) {
      guard(test, TrapReason::kUnexpectedClass);
      return emit_.arrive(matched);
    }
    float probability = share / std::max(remaining_share, kDoubt);
    Fork fork = emit_.branch(test, std::clamp(probability, kDoubt, 1 - kDoubt));
    remaining_share -= share;
    emit_.resume(fork.if_true);
    add_checkpoint(bci_, stack_size_before_);
    emit_.arrive(matched);
    emit_.resume(fork.if_false);
    add_checkpoint(bci_, stack_size_before_);
  };

  Node* cls = class_of(emit_, call.arguments[0]);
  if (is_tested_by_method(target, resolved)) {
    match(selects(emit_, cls, resolved, *target.method), target.share, true);
  } else {
    for (const SeenReceiver& receiver : target.receivers) {
      match({Condition::kEqual, cls, graph_.class_constant(receiver.cls)}, receiver.share,
            &receiver == &target.receivers.back());
    }
  }
  Block* unmatched = emit_.block();
  emit_.bind(matched);
  if (emit_.is_reachable()) call_direct(call, *target.method);
  emit_.resume(unmatched);
}

}  // namespace bromo::ir
