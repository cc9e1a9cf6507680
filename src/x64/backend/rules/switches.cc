// A switch tests for a dominant case first, and then searches in halves until the keys that remain
// are few, or dense enough for a jump table.
#include <algorithm>

#include "x64/backend/code_writer.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using namespace Xbyak::util;
using ir::Node;
using Case = ir::SwitchTable::Case;
using Cases = std::span<const Case>;

constexpr uint32_t kDefault = 0;
constexpr size_t kMostLinearCases = 4;
// Processors learn longer patterns of conditional jumps than of indirect ones.
constexpr size_t kFewestCasesInTable = 9;
constexpr int64_t kMostEntriesPerCase = 5;
constexpr float kDominantProbability = 0.6F;

int64_t key_range(Cases cases) { return int64_t{cases.back().key} - cases.front().key + 1; }

void emit_case(CodeWriter& out, const Reg32e& key, Case one) {
  one.key == 0 ? out.test(key, key) : out.cmp(key, one.key);
  out.jump_if(Flags::kEqual, out.successor(one.successor));
}

void emit_jump_table(CodeWriter& out, const Reg32e& key, Cases cases) {
  auto first = static_cast<uint32_t>(cases.front().key);
  std::vector<uint32_t> successors(key_range(cases), kDefault);
  for (Case one : cases) successors[static_cast<uint32_t>(one.key) - first] = one.successor;
  Reg64 index = out.temporary();
  out.lea(index.cvt32(), ptr[key.cvt64() + static_cast<int32_t>(-first)]);
  out.cmp(index.cvt32(), successors.size());
  out.jump_if(Flags::kAboveOrEqual, out.successor(kDefault));
  out.lea(out.scratch, ptr[rip + out.jump_table(std::move(successors))]);
  out.movsxd(index, dword[out.scratch + index * sizeof(int32_t)]);
  out.add(index, out.scratch);
  out.jmp(index);
}

std::vector<Case> likeliest_first(Cases cases, const ir::SwitchTable& table) {
  std::vector<Case> sorted(cases.begin(), cases.end());
  std::ranges::sort(sorted, {}, [&](Case one) {
    return std::pair(-table.probabilities[one.successor], one.key);
  });
  return sorted;
}

void emit_search(CodeWriter& out, const Reg32e& key, Cases cases, bool is_last) {
  if (cases.size() <= kMostLinearCases) {
    for (Case one : likeliest_first(cases, *out.operation().node->table)) emit_case(out, key, one);
    return is_last ? out.go_to(kDefault) : out.jump(out.successor(kDefault));
  }
  if (cases.size() >= kFewestCasesInTable &&
      key_range(cases) <= std::ssize(cases) * kMostEntriesPerCase) {
    return emit_jump_table(out, key, cases);
  }
  size_t middle = cases.size() / 2;
  Label upper_half;
  emit_case(out, key, cases[middle]);
  out.jump_if(Flags::kGreater, upper_half);
  emit_search(out, key, cases.first(middle), false);
  out.L(upper_half);
  emit_search(out, key, cases.subspan(middle + 1), is_last);
}

void emit_switch(CodeWriter& out, const Node& node) {
  Reg32e key = out.reg(node.input(0));
  Cases cases = node.table->cases;
  std::span<float> probabilities = node.table->probabilities;
  auto likeliest = std::ranges::max_element(probabilities);
  if (cases.size() > 1 && *likeliest >= kDominantProbability) {
    auto successor = static_cast<uint32_t>(likeliest - probabilities.begin());
    if (std::ranges::count(cases, successor, &Case::successor) == 1) {
      emit_case(out, key, *std::ranges::find(cases, successor, &Case::successor));
    }
  }
  emit_search(out, key, cases, true);
}

}  // namespace

void select_switch(Selector& select, const Node& node) {
  select.instruction(node, emit_switch).in_register(node.input(0)).temporary();
}

}  // namespace bromo::rules
