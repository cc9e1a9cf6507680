#include "x64/backend/backend.h"

#include "base/options.h"
#include "compiler/ir/text.h"
#include "compiler/regalloc/register_allocation.h"
#include "compiler/tiering/policy.h"
#include "x64/backend/code_writer.h"
#include "x64/backend/cpu.h"
#include "x64/backend/disassembler.h"
#include "x64/backend/slow_path_stubs.h"
#include "x64/kernels/kernels.h"

namespace bromo {
namespace {

TieringPolicy* policy = nullptr;

void verify(const Selection& selection, const ir::Graph& graph, const Method& method) {
  std::string fault = lir::verify_allocation(selection);
  if (fault.empty()) return;
  fatal("bad register allocation for {}: {}\n{}", method.source_name(), fault, ir::to_text(graph));
}

bool generate_code(ir::Graph& graph, CompiledCode& code) {
  if (!prepare_backend()) return false;
  Selection selection = Selector(graph, code.identity).run();
  lir::allocate_registers(selection);
  if (options().verify_ir) verify(selection, graph, *code.identity.method);
  std::vector<bool> short_jumps;
  if (code.identity.tier == Tier::kOptimized) {
    short_jumps = CodeWriter(graph, selection, code.identity).find_short_jumps();
  }
  return CodeWriter(graph, selection, code.identity, std::move(short_jumps)).write(code);
}

}  // namespace

bool prepare_backend() {
  static const bool kIsReady = cpu::has_level2() && generate_slow_path_stubs(*policy);
  return kIsReady;
}

Tiering* start_compiler() {
  if (options().execution_mode == ExecutionMode::kInterpreted ||
      options().compile_threshold_scaling == 0) {
    return nullptr;
  }
  offer_kernels();
  policy = new TieringPolicy({generate_code, print_machine_code});
  return policy;
}

}  // namespace bromo
