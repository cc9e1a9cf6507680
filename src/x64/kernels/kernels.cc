#include "x64/kernels/kernels.h"

#include <sys/platform/x86.h>

#include <mutex>
#include <unordered_map>

#include "base/log.h"
#include "base/options.h"
#include "compiler/kernels/kernel.h"
#include "x64/backend/cpu.h"
#include "x64/kernels/llvm.h"
#include "x64/kernels/object_file.h"

namespace bromo {
namespace {

std::mutex mutex;
bool is_withdrawn = false;
// One loop is often inlined in several places. Empty bytes record a failure.
std::unordered_map<std::string, ir::Kernel> kernels;

// Earlier processors with AVX-512 slow their clocks to use all of its width.
std::string_view processor() {
  if (!cpu::has_level3()) return R"("target-cpu"="x86-64-v2")";
  bool is_wide = options().use_avx >= 3 && CPU_FEATURE_ACTIVE(AVX512F) &&
                 CPU_FEATURE_ACTIVE(AVX512_VBMI2) && CPU_FEATURE_ACTIVE(AVX512VL) &&
                 CPU_FEATURE_ACTIVE(AVX512DQ);
  return is_wide ? R"("target-cpu"="x86-64-v4" "prefer-vector-width"="512")"
                 : R"("target-cpu"="x86-64-v3")";
}

const ir::Kernel* compile(const ir::KernelLoop& loop) {
  std::string text = to_llvm_text(loop);
  std::lock_guard lock(mutex);
  auto [entry, is_new] = kernels.try_emplace(text, ir::Kernel{.may_fault = loop.may_fault});
  std::vector<uint8_t>& bytes = entry->second.bytes;
  if (is_new && !is_withdrawn) {
    // A kernel is linked to nothing, so it must not turn into a call of memset.
    bytes = link_object_file(llvm::compile_if_vectorized(fmt::format(
        "{}attributes #0 = {{ nounwind \"no-builtins\" \"frame-pointer\"=\"all\" {} }}\n", text,
        processor())));
    log(LogTag::kJitCompilation, "Loop kernel: {}",
        bytes.empty() ? "not vectorised" : fmt::format("{} bytes", bytes.size()));
  }
  return bytes.empty() ? nullptr : &entry->second;
}

}  // namespace

void offer_kernels() { ir::compile_kernel = compile; }

void withdraw_kernels() {
  std::lock_guard lock(mutex);
  is_withdrawn = true;
}

}  // namespace bromo
