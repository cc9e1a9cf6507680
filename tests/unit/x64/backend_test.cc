#include <gtest/gtest.h>

#include <random>

#include "code/stubs.h"
#include "compiler/regalloc/register_allocation.h"
#include "model/method.h"
#include "threads/thread.h"
#include "x64/backend/code_writer.h"
#include "x64/graph_evaluator.h"
#include "x64/random_graph.h"
#include "x64/stubs/generators.h"

namespace bromo::test {
namespace {

constexpr uint32_t kSeeds = 600;
constexpr int kSlots = 2 * kParameterCount;

// Folds its arguments as `evaluate` does, and spoils every register that a callee may.
Address generate_callee() {
  using namespace Xbyak::util;
  MacroAssembler masm(kKB);
  masm.xor_(eax, eax);
  for (int slot = 0; slot < 2 * kCallArgumentCount; slot += 2) {
    masm.lea(rax, ptr[rax + rax * 2]);
    slot < kRegisterSlots ? masm.add(rax, reg64(kArgumentRegisters[slot]))
                          : masm.add(rax, qword[rsp + (2 * kCallArgumentCount - slot) * 8]);
  }
  for (const Reg64& reg : {rcx, rdx, rbx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14})
    masm.not_(reg);
  for (int i = 0; i < kXmmCount; i++) masm.pcmpeqd(Xmm(i), Xmm(i));
  masm.ret();
  return masm.install(CodeKind::kStub);
}

class Backend : public testing::TestWithParam<Tier> {
 protected:
  // Zeroed memory is all the Method that the back end and the stubs need.
  static void SetUpTestSuite() {
    if (method != nullptr) return;
    if (code_heap::capacity() == 0) ASSERT_TRUE(code_heap::initialize(8 * kMB));
    generate_stubs();
    method = pointer_at<Method>(allocate_low_pages(kPageSize));
    method->argument_slots = kSlots;
    callee = method + 1;
    callee->entry = generate_callee();
  }

  static CompiledCode generate(ir::Graph& graph) {
    CompiledCode code{.identity = {.method = method, .tier = GetParam(), .is_final = true}};
    Selection selection = Selector(graph, code.identity).run();
    lir::allocate_registers(selection);
    EXPECT_EQ(lir::verify_allocation(selection), "");
    EXPECT_TRUE(CodeWriter(graph, selection, code.identity).write(code));
    return code;
  }

  static uint64_t run(const CompiledCode& code, std::span<const uint64_t> slots) {
    CodeBlock* block = code_heap::allocate(code.bytes.size(), CodeKind::kStub);
    copy_and_relocate(code.bytes, code.relocations, block->start);
    method->entry = block->start;
    ThreadLocals thread;
    auto call =
        pointer_at<uint64_t(ThreadLocals*, Method*, const uint64_t*, size_t)>(stubs.call_java);
    uint64_t result = call(&thread, method, slots.data(), slots.size());
    code_heap::free(*block);
    return result;
  }

  static inline Method* method = nullptr;
  static inline Method* callee = nullptr;
};

TEST_P(Backend, ReloadedCodeOfRandomGraphsComputesWhatTheirNodesSay) {
  for (uint32_t seed = 1; seed <= kSeeds; seed++) {
    Arena arena;
    ir::Graph graph(arena);
    build_random_graph(graph, seed, *callee);
    std::mt19937_64 random(seed);
    std::array<uint64_t, kSlots> slots{};
    for (uint64_t& slot : slots) slot = static_cast<int64_t>(random()) >> random() % 64;

    Memory expected{};
    slots[0] = address_of(expected.data());
    uint64_t expected_result = evaluate(graph, slots);
    Memory actual{};
    slots[0] = address_of(actual.data());
    uint64_t result = run(generate(graph), slots);
    ASSERT_TRUE(result == expected_result && actual == expected && !HasFailure())
        << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(EachTier, Backend, testing::Values(Tier::kQuick, Tier::kOptimized));

}  // namespace
}  // namespace bromo::test
