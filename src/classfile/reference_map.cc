// A forward dataflow finds the slots that hold a reference on every path. Every instruction's map
// is then stored, as a row of bits that stands for a run of instructions, so a query is a binary
// search.
#include "classfile/reference_map.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "classfile/basic_blocks.h"
#include "classfile/descriptor.h"
#include "classfile/forward_flow.h"
#include "classfile/slot_set.h"

namespace bromo {
namespace {

// Which slots hold a reference. Those above the top of the stack never do.
class FrameState {
 public:
  explicit FrameState(const MethodShape& method)
      : references_(method.max_locals + method.max_stack),
        stack_base_(method.max_locals),
        top_(stack_base_),
        limit_(stack_base_ + method.max_stack) {}

  static FrameState on_entry(const MethodShape& method) {
    FrameState state(method);
    uint32_t slot = 0;
    if (!method.flags.is_static()) state.references_.add(slot++);
    for (Parameters parameters(method.descriptor.view()); parameters.has_next();) {
      BasicType type = basic_type_of(parameters.next()[0]);
      state.references_.assign(slot, type == BasicType::kReference);
      slot += slot_count(type);
    }
    return state;
  }

  const SlotSet& references() const { return references_; }
  bool merge(const FrameState& other) { return references_.keep_only(other.references_); }

  FrameState in_handler() const {
    FrameState state = *this;
    state.pop(static_cast<int>(top_ - stack_base_));
    state.push(true);
    return state;
  }

  void execute(const ClassShape& shape, Instruction instruction) {
    const Stack& stack = instruction.info().stack;
    if (stack.is_shuffle()) return shuffle(stack);
    if (instruction.is_store()) {
      for (int i = 0; i < stack.input_slots(); i++) {
        references_.assign(instruction.local() + i, instruction.op() == Op::kAstore);
      }
    }
    StackEffect effect = instruction.stack_effect(shape);
    pop(effect.popped);
    bool is_reference = effect.pushed == 1 && pushes_reference(shape, instruction);
    for (int i = 0; i < effect.pushed; i++) push(is_reference);
  }

 private:
  static bool pushes_reference(const ClassShape& shape, Instruction instruction) {
    const Stack& stack = instruction.info().stack;
    if (stack.is_fixed()) return stack.outputs() == "A";
    return instruction.op() == Op::kMultianewarray ||
           instruction.result_type(shape) == BasicType::kReference;
  }

  // Generated code that skips verification may overstate its stack, so both ends are guarded.
  void pop(int count) {
    for (; count > 0 && top_ > stack_base_; count--) references_.remove(--top_);
  }
  void push(bool is_reference) {
    if (top_ < limit_) references_.assign(top_++, is_reference);
  }

  void shuffle(const Stack& stack) {
    bool inputs[4] = {};
    for (int i = stack.input_slots(); i > 0 && top_ > stack_base_; i--) {
      inputs[i - 1] = references_.contains(top_ - 1);
      pop(1);
    }
    for (char digit : stack.outputs()) push(inputs[digit - '0']);
  }

  SlotSet references_;
  uint32_t stack_base_, top_, limit_;
};

}  // namespace

struct ReferenceMaps::Analysis {
  static constexpr uint32_t kWordBits = 32;

  void add_row(Bci bci, const SlotSet& references) {
    rows.resize(rows.size() + row_words);
    auto row = rows.end() - row_words;
    references.for_each([&](uint32_t slot) { row[slot / kWordBits] |= 1U << slot % kWordBits; });
    if (!run_starts.empty() && std::equal(row - row_words, row, row)) {
      rows.erase(row, rows.end());
    } else {
      run_starts.push_back(bci);
    }
  }

  uint32_t row_words;
  std::vector<Bci> run_starts;
  std::vector<uint32_t> rows;
};

ReferenceMaps::ReferenceMaps(const ClassShape& shape, const MethodShape& method)
    : analysis_(std::make_unique<Analysis>()) {
  uint32_t slots = method.max_locals + method.max_stack;
  analysis_->row_words = align_up(slots, Analysis::kWordBits) / Analysis::kWordBits;
  if (method.code.empty()) {
    analysis_->add_row(Bci{0}, FrameState::on_entry(method).references());
    return;
  }
  BytecodeBlocks blocks(method);
  auto entry_states = ForwardFlow<FrameState>::solve(shape, method, blocks);
  for (uint32_t block = 0; block < blocks.size(); block++) {
    std::optional<FrameState>& state = entry_states[block];
    if (!state) continue;
    for (Instruction instruction : blocks.instructions(blocks[block])) {
      analysis_->add_row(instruction.bci(), state->references());
      state->execute(shape, instruction);
    }
  }
  analysis_->run_starts.shrink_to_fit();
  analysis_->rows.shrink_to_fit();
}

ReferenceMaps::~ReferenceMaps() = default;

void ReferenceMaps::for_each_reference(Bci bci, FunctionRef<void(uint32_t slot)> visit) const {
  const Analysis& maps = *analysis_;
  size_t run = std::ranges::upper_bound(maps.run_starts, bci) - maps.run_starts.begin() - 1;
  for (uint32_t word = 0; word < maps.row_words; word++) {
    for (uint32_t bits = maps.rows[run * maps.row_words + word]; bits != 0; bits &= bits - 1) {
      visit(word * Analysis::kWordBits + std::countr_zero(bits));
    }
  }
}

}  // namespace bromo
