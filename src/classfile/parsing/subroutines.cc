// Each instruction is owned by the outermost routine that reaches it: the method's body, or a
// subroutine. A context is a chain of calls, and gets a copy of each instruction that it reaches. A
// jump to code that a caller owns leaves the subroutine, as `break` in a `finally` clause does.
#include "classfile/parsing/subroutines.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "classfile/instruction.h"
#include "classfile/limits.h"

namespace bromo {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint32_t kMethodBody = 0;  // As a routine and as a context.
constexpr uint32_t kLongJumpLength = info_of(Op::kGotoW).length;
constexpr uint32_t kShortJumpLength = info_of(Op::kGoto).length;

struct Context {
  uint32_t caller;   // A context, or kNone.
  uint32_t routine;  // A subroutine goes by its offset plus one.
  Bci return_to;
  uint32_t address_local;  // Where the subroutine's first instruction keeps the address, or kNone.
};

// One copy of an instruction.
struct Site {
  uint32_t context;
  Bci bci;
  auto operator<=>(const Site&) const = default;
};

struct Placement {
  uint32_t start = 0;
  uint32_t end = 0;  // Before the jump that may be added to reach the next instruction.
};

Op negated(Op condition) {
  Op first = condition >= Op::kIfnull ? Op::kIfnull : Op::kIfeq;
  return first + ((condition - first) ^ 1);
}

class Inliner {
 public:
  Inliner(const CodeOutline& original, InliningBudget& budget)
      : original_(original), code_(original.bytecode), budget_(budget) {}

  InlinedCode run() {
    if (check_structure() && assign_owners() && find_sites()) emit();
    return std::move(result_);
  }

 private:
  bool fail(std::string_view problem) {
    if (result_.problem.empty()) result_.problem = problem;
    return false;
  }
  bool spend(int64_t& account, size_t amount) {
    account -= static_cast<int64_t>(amount);
    return account >= 0 || fail("Subroutines are too large or too deeply nested");
  }
  Instruction at(Bci bci) const { return {code_, bci}; }
  bool is_start(Bci bci) const { return to_number(bci) < code_.size() && starts_[to_number(bci)]; }
  static uint32_t routine_called_by(Instruction jsr) { return to_number(jsr.branch_target()) + 1; }

  bool check_structure() {
    starts_.resize(code_.size());
    for (uint32_t position = 0, length = 0; position < code_.size(); position += length) {
      length = checked_length(code_, Bci{position});
      if (length == 0) return fail("Illegal instruction");
      starts_[position] = true;
    }
    bool is_sound = true;
    for (Instruction instruction : Instructions(code_)) {
      instruction.for_each_target([&](Bci target) { is_sound &= is_start(target); });
    }
    if (!is_sound) return fail("Illegal target of jump or branch");
    for (size_t i = 0; i < original_.handler_count(); i++) {
      ExceptionHandler handler = original_.handler(i);
      is_sound &= is_start(handler.start) && is_start(handler.handler) &&
                  (is_start(handler.end) || to_number(handler.end) == code_.size());
    }
    return is_sound || fail("Illegal exception table range");
  }

  template <typename Visit>
  bool for_each_handler_of(Bci bci, Visit visit) {
    for (size_t i = 0; i < original_.handler_count(); i++) {
      ExceptionHandler handler = original_.handler(i);
      if (handler.start <= bci && bci < handler.end) visit(handler.handler);
    }
    return spend(budget_.steps, 1 + original_.handler_count());
  }

  bool assign_owners() {
    owners_.assign(code_.size(), kNone);
    std::vector<std::pair<uint32_t, Bci>> routines{{kMethodBody, Bci{0}}};
    for (size_t i = 0; i < routines.size(); i++) {
      uint32_t routine = routines[i].first;
      std::vector<Bci> pending;
      auto claim = [&](Bci bci) {
        if (!is_start(bci) || owners_[to_number(bci)] != kNone) return;
        owners_[to_number(bci)] = routine;
        pending.push_back(bci);
      };
      claim(routines[i].second);
      while (!pending.empty()) {
        Instruction instruction = at(pending.back());
        pending.pop_back();
        if (!for_each_handler_of(instruction.bci(), claim)) return false;
        if (instruction.op() == Op::kJsr) {
          routines.emplace_back(routine_called_by(instruction), instruction.branch_target());
        } else {
          instruction.for_each_target(claim);
        }
        if (instruction.falls_through() || instruction.op() == Op::kJsr) claim(instruction.next());
      }
    }
    return true;
  }

  // The innermost context in the chain from `context` that satisfies `matches`, or kNone.
  template <typename Predicate>
  uint32_t find_context(uint32_t context, Predicate matches) {
    while (context != kNone && !matches(contexts_[context])) {
      context = contexts_[context].caller;
      budget_.steps--;
    }
    return context;
  }

  // Where a transfer to `bci` lands when it is made in `context`.
  Site site_of(uint32_t context, Bci bci) {
    uint32_t owner = owners_[to_number(bci)];
    uint32_t found = find_context(context, [&](Context& each) { return each.routine == owner; });
    return {found == kNone ? context : found, bci};
  }

  std::optional<Site> call(Site site) {
    Instruction jsr = at(site.bci);
    uint32_t routine = routine_called_by(jsr);
    auto is_same_routine = [&](Context& each) { return each.routine == routine; };
    if (find_context(site.context, is_same_routine) != kNone) {
      fail("Recursive call to jsr entry");
      return std::nullopt;
    }
    Instruction first = at(jsr.branch_target());
    uint32_t local = first.op() == Op::kAstore ? first.local() : kNone;
    contexts_.push_back({site.context, routine, jsr.next(), local});
    return Site{static_cast<uint32_t>(contexts_.size() - 1), first.bci()};
  }

  // A `ret` may return from several subroutines at once.
  std::optional<Site> return_from(Site site) {
    uint32_t local = at(site.bci).local();
    uint32_t callee =
        find_context(site.context, [&](Context& each) { return each.address_local == local; });
    if (callee == kNone) callee = site.context;
    if (callee == kMethodBody || !is_start(contexts_[callee].return_to)) {
      fail("Illegal return from subroutine");
      return std::nullopt;
    }
    return site_of(contexts_[callee].caller, contexts_[callee].return_to);
  }

  void reach(Site site) {
    if (placements_.try_emplace(site).second) pending_.push_back(site);
  }

  bool follow(Site site) {
    Instruction instruction = at(site.bci);
    auto reach_here = [&](Bci bci) { reach(site_of(site.context, bci)); };
    if (!spend(budget_.bytes, instruction.length()) || !for_each_handler_of(site.bci, reach_here)) {
      return false;
    }
    if (instruction.op() == Op::kJsr || instruction.op() == Op::kRet) {
      std::optional<Site> target = instruction.op() == Op::kJsr ? call(site) : return_from(site);
      if (!target) return false;
      transfers_.emplace(site, *target);
      reach(*target);
      return true;
    }
    instruction.for_each_target(reach_here);
    if (!instruction.falls_through()) return true;
    if (!is_start(instruction.next())) return fail("Falling off the end of the code");
    reach_here(instruction.next());
    return true;
  }

  bool find_sites() {
    contexts_.push_back({kNone, kMethodBody, Bci{0}, kNone});
    reach({kMethodBody, Bci{0}});
    while (!pending_.empty()) {
      Site site = pending_.back();
      pending_.pop_back();
      if (!follow(site)) return false;
    }
    size_t most_handlers = contexts_.size() * original_.handler_count();
    return spend(budget_.bytes, most_handlers);
  }

  // Lengths do not depend on jump distances, so one round places everything and the next is exact.
  void emit() {
    emit_all();
    if (result_.code.size() > INT16_MAX) {
      has_long_jumps_ = true;
      emit_all();
    }
    emit_all();
    for (uint32_t context = 0; context < contexts_.size(); context++) emit_handlers(context);
  }

  void emit_all() {
    result_.code.clear();
    result_.original_offsets.clear();
    for (auto& [site, placement] : placements_) {
      Instruction instruction = at(site.bci);
      placement.start = position();
      emit_instruction(site, instruction);
      placement.end = position();
      if (instruction.falls_through()) {
        Site next = site_of(site.context, instruction.next());
        if (next.context != site.context) emit_goto(next);
      }
      result_.original_offsets.resize(position(), static_cast<uint16_t>(site.bci));
    }
  }

  void emit_instruction(Site site, Instruction instruction) {
    Op op = instruction.op();
    if (op == Op::kJsr) emit_op(Op::kAconstNull);
    if (op == Op::kJsr || op == Op::kRet) {
      emit_goto(transfers_[site]);
    } else if (op == Op::kGoto) {
      emit_goto(site_of(site.context, instruction.branch_target()));
    } else if (instruction.info().flow == Flow::kNextOrBranch) {
      emit_branch(op, site_of(site.context, instruction.branch_target()));
    } else if (instruction.info().flow == Flow::kSwitch) {
      emit_switch(site.context, instruction);
    } else {
      std::copy_n(instruction.bytes(), instruction.length(), grow(instruction.length()));
    }
  }

  uint32_t position() const { return static_cast<uint32_t>(result_.code.size()); }
  uint8_t* grow(size_t size) {
    result_.code.resize(position() + size);
    return result_.code.data() + position() - size;
  }
  void emit_op(Op op) { *grow(1) = to_number(op); }
  void emit_u4(uint32_t value) { write_u4(grow(sizeof(uint32_t)), value); }
  void emit_short_jump(Op op, uint32_t distance) {
    emit_op(op);
    write_u2(grow(sizeof(uint16_t)), distance);
  }

  void emit_goto(Site target) {
    uint32_t distance = placements_[target].start - position();
    if (!has_long_jumps_) return emit_short_jump(Op::kGoto, distance);
    emit_op(Op::kGotoW);
    emit_u4(distance);
  }

  void emit_branch(Op condition, Site target) {
    if (!has_long_jumps_) return emit_short_jump(condition, placements_[target].start - position());
    emit_short_jump(negated(condition), kShortJumpLength + kLongJumpLength);
    emit_goto(target);
  }

  void emit_switch(uint32_t context, Instruction instruction) {
    uint32_t start = position();
    auto emit_target = [&](Bci bci) { emit_u4(placements_[site_of(context, bci)].start - start); };
    bool is_table = instruction.op() == Op::kTableswitch;
    uint32_t count = instruction.case_count();
    emit_op(instruction.op());
    grow(align_up(position(), 4) - position());
    emit_target(instruction.default_target());
    if (is_table) emit_u4(instruction.case_at(0).key);
    emit_u4(is_table ? instruction.case_at(count - 1).key : count);
    for (uint32_t i = 0; i < count; i++) {
      if (!is_table) emit_u4(instruction.case_at(i).key);
      emit_target(instruction.case_at(i).target);
    }
  }

  // A context's copies lie together and in their original order, so a range stays one range.
  void emit_handlers(uint32_t context) {
    for (size_t i = 0; i < original_.handler_count(); i++) {
      ExceptionHandler handler = original_.handler(i);
      if (handler.start >= handler.end) continue;
      auto first = placements_.lower_bound({context, handler.start});
      auto end = placements_.lower_bound({context, handler.end});
      if (first == end) continue;
      Bci target{placements_[site_of(context, handler.handler)].start};
      result_.handlers.push_back(
          {Bci{first->second.start}, Bci{std::prev(end)->second.end}, target, handler.catch_type});
    }
  }

  const CodeOutline& original_;
  std::span<const uint8_t> code_;
  InliningBudget& budget_;
  std::vector<bool> starts_;      // By original offset.
  std::vector<uint32_t> owners_;  // By original offset.
  std::vector<Context> contexts_;
  std::vector<Site> pending_;
  std::map<Site, Placement> placements_;
  std::map<Site, Site> transfers_;  // Where each `jsr` and `ret` goes.
  bool has_long_jumps_ = false;
  InlinedCode result_;
};

}  // namespace

bool has_subroutines(std::span<const uint8_t> code) {
  auto is_jsr = [](uint8_t byte) {
    return byte == to_number(Op::kJsr) || byte == to_number(Op::kJsrW);
  };
  if (std::ranges::none_of(code, is_jsr)) return false;
  for (uint32_t position = 0, length = 1; position < code.size() && length != 0;
       position += length) {
    if (is_jsr(code[position])) return true;
    length = checked_length(code, Bci{position});
  }
  return false;
}

InlinedCode inline_subroutines(const CodeOutline& original, InliningBudget& budget) {
  if (original.bytecode.size() > kMaxCodeLength) return {.problem = "Code is too long"};
  return Inliner(original, budget).run();
}

}  // namespace bromo
