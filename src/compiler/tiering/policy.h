// When to compile what.
//
//   interpreter ---warm---> quick code, which profiles ---hot---> optimised code
//                                ^------------traps too often----------'
//
// Interpreted and quick code both spend Method::budget, and ask here when it runs out. A loop gets
// code of its own only if its frame stays behind while calls have moved on to the next tier.
// A trap costs a thousandth of a compilation, so code is replaced only once traps repeat, and the
// more reluctantly the more often that has happened to the method.
#pragma once

#include <optional>

#include "code/compiled_method.h"
#include "compiler/tiering/compilation.h"
#include "compiler/tiering/compile_queue.h"
#include "runtime/method_entry.h"
#include "threads/frame.h"

namespace bromo {

class TieringPolicy final : public Tiering {
 public:
  explicit TieringPolicy(Target target);

  void on_first_call(Thread& thread, Method& method) override;
  void on_hot_call(Thread& thread, Method& method) override;
  Address on_hot_loop(Thread& thread, Method& method, Bci target) override;
  void finish_compiling(Thread& thread) override { queue_.wait_until_empty(thread); }

  // Quick code has spent the budget in a loop. This may mark the frame for deoptimisation.
  void on_hot_compiled_loop(Thread& thread, const Frame& frame);
  // The frame is about to be deoptimised. This reaches no safepoint.
  void on_deoptimization(Thread& thread, const Frame& frame);

 private:
  // What comes after `code`, where null is the interpreter.
  std::optional<CompileRequest> next_request(Method& method, const CompiledMethod* code,
                                             std::optional<Bci> osr_bci) const;
  // Returns whether that renewed the budget, so that it is too soon to compile.
  bool try_earlier_code(Thread& thread, Method& method, bool is_in_loop);
  // Asks for the compilation that comes after `code`.
  void promote(Thread& thread, Method& method, const CompiledMethod* code,
               std::optional<Bci> osr_bci);
  // Code that takes over at `header` from `running`. If there is none yet, this may ask for some.
  CompiledMethod* find_better_loop(Thread& thread, Method& method, const CompiledMethod* running,
                                   Bci header);
  void count_trap(CompiledMethod& code);
  void serve(Thread& thread, const CompileRequest& request);
  void set_budget(Method& method, int32_t budget) const;

  const Target target_;
  const bool is_blocking_;
  const int32_t first_budget_;
  CompileQueue queue_;
};

}  // namespace bromo
