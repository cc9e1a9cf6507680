#include "vm/faults.h"

#include <dlfcn.h>
#include <signal.h>
#include <ucontext.h>

#include <array>

#include "code/code_heap.h"
#include "code/compiled_method.h"
#include "jdk/signals.h"
#include "runtime/runtime_calls.h"
#include "runtime/unsafe_faults.h"
#include "vm/crash_report.h"

namespace bromo {
namespace {

std::array<struct sigaction, NSIG> earlier_actions;

// The JDK's libjsig, if it is preloaded, keeps the VM's handlers in place, and records those that
// libraries try to install over them.
struct SignalChain {
  void (*begin_setting)() = nullptr;
  void (*end_setting)() = nullptr;
  struct sigaction* (*action_for)(int) = nullptr;
} chain;

bool find_signal_chain() {
  auto find = []<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    return function != nullptr;
  };
  return find(chain.begin_setting, "JVM_begin_signal_setting") &&
         find(chain.end_setting, "JVM_end_signal_setting") &&
         find(chain.action_for, "JVM_get_signal_action");
}

bool resume_compiled_code(int signal, greg_t& pc) {
  const CodeBlock* block = code_heap::find(pc);
  if (block == nullptr || block->kind != CodeKind::kCompiled) return false;
  Address continuation = 0;
  if (signal == SIGSEGV) continuation = block->compiled->null_check_continuation(pc);
  if (signal == SIGBUS) continuation = block->compiled->raw_access_continuation(pc);
  if (continuation == 0) return false;
  if (signal == SIGBUS) runtime::defer_unsafe_fault(*Thread::current());
  pc = static_cast<greg_t>(continuation);
  return true;
}

bool pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction* chained =
      chain.action_for != nullptr ? chain.action_for(signal) : nullptr;
  const struct sigaction& earlier = chained != nullptr ? *chained : earlier_actions[signal];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) return false;
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
  return true;
}

void handle_fault(int signal, siginfo_t* info, void* context) {
  bool was_sent = info->si_code <= SI_USER;
  if (signal == SIGBUS && was_sent && handle_sent_bus_signal()) return;
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (resume_compiled_code(signal, machine.gregs[REG_RIP])) return;
  Thread* thread = Thread::current();
  if (signal == SIGBUS && thread != nullptr) recover_from_unsafe_fault(*thread);
  if (!pass_on(signal, info, context)) report_crash_and_abort(*info, machine);
}

}  // namespace

void install_fault_handlers() {
  struct sigaction action{};
  action.sa_sigaction = handle_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;  // A handler may jump out.
  bool is_chained = find_signal_chain();
  if (is_chained) chain.begin_setting();
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    sigaction(signal, &action, &earlier_actions[signal]);
  }
  if (is_chained) chain.end_setting();
  // These become I/O errors. Unlike SIG_IGN, a handler is not inherited by child processes.
  for (int signal : {SIGPIPE, SIGXFSZ}) {
    if (sighandler_t earlier = ::signal(signal, [](int) {}); earlier != SIG_DFL) {
      ::signal(signal, earlier);
    }
  }
}

}  // namespace bromo
