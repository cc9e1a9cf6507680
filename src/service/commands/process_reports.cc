#include "service/commands/process_reports.h"

#include <dlfcn.h>
#include <signal.h>

#include <cstring>

#include "base/text.h"
#include "model/class.h"
#include "runtime/compiled/code_registry.h"

namespace bromo {
namespace {

std::string describe_handler(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_DFL) return "default";
  if (action.sa_handler == SIG_IGN) return "ignored";
  Dl_info place{};
  if (dladdr(reinterpret_cast<void*>(action.sa_handler), &place) == 0) return "handled";
  return fmt::format("handled in {}", place.dli_fname);
}

}  // namespace

std::string mapped_files() { return read_text_file("/proc/self/maps").value_or(""); }

std::string signal_handlers() {
  std::string text;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPIPE, SIGXFSZ, SIGHUP,
                           SIGINT, SIGTERM, SIGQUIT, SIGPROF}) {
    text += fmt::format("  SIG{}: {}\n", sigabbrev_np(signal), describe_handler(signal));
  }
  return text;
}

std::string code_cache_summary() {
  size_t quick = 0, optimized = 0, recalled = 0;
  for_each_code([&](const CompiledMethod& code) {
    (code.identity().tier == Tier::kQuick ? quick : optimized)++;
    if (code.identity().is_recalled) recalled++;
  });
  return fmt::format(
      "CodeCache: size={}Kb used={}Kb free={}Kb\n quick={} optimised={} from_cache={}\n",
      code_heap::capacity() / kKB, code_heap::used() / kKB,
      (code_heap::capacity() - code_heap::used()) / kKB, quick, optimized, recalled);
}

std::string code_list() {
  std::string text;
  for_each_code([&](const CompiledMethod& code) {
    const Method& method = code.method();
    text += fmt::format("[{:#010x} - {:#010x}] {} {}.{}{}{}{}\n", code.entry(),
                        code.entry() + code.size(),
                        code.identity().tier == Tier::kQuick ? "quick" : "optimised",
                        method.holder->external_name(), method.name(), method.descriptor(),
                        code.identity().is_recalled ? ", from the cache" : "",
                        code.state == CompiledMethod::State::kInUse ? "" : ", out of use");
  });
  return text;
}

}  // namespace bromo
