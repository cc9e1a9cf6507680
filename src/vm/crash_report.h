// What the VM says when it dies of a signal.
#pragma once

#include <signal.h>
#include <ucontext.h>

namespace bromo {

// Writes the signal, the registers and the stack, with Java and native frames in one list, to
// standard error and to bromo_err_pid<pid>.log.
[[noreturn]] void report_crash_and_abort(const siginfo_t& signal, const mcontext_t& machine);

}  // namespace bromo
