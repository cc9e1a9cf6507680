// A handler only counts its signal. The dispatcher thread does the rest, as ordinary Java code.
#include "jdk/signals.h"

#include <signal.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/options.h"
#include "base/uptime.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/threads/life.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

// What libjava passes and expects in place of a handler's address.
void* const kRefused = pointer_at<void>(~Address{0});
void* const kJavaHandler = pointer_at<void>(2);

constexpr int64_t kStartUpNanos = 100 * kNanosPerMilli;

constinit JavaMethod dispatch{"jdk/internal/misc/Signal", "dispatch", "(I)V"};

std::array<std::atomic<uint32_t>, NSIG> pending;
Parker any_pending;
DispatcherTasks tasks;
// The VM keeps the system's handler of SIGBUS for its own faults, so the program's is held here.
std::atomic<sighandler_t> bus_handler = SIG_DFL;

void count_signal(int signal) {
  if (options().reduce_signal_usage) return;  // As on HotSpot, which then has no dispatcher.
  int saved_errno = errno;
  pending[signal]++;
  any_pending.unpark();
  errno = saved_errno;
}

sighandler_t current_handler(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler;
}

bool is_shutdown_signal(int signal) {
  return signal == SIGHUP || signal == SIGINT || signal == SIGTERM;
}

// The launcher's parent may have left it blocked.
void unblock(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

void answer(Thread& thread, int signal) {
  HandleScope scope(thread);
  if (signal == SIGQUIT) {
    tasks.on_quit(thread);
  } else {
    (void)dispatch.call(thread, signal);
  }
  if (!thread.has_pending_exception()) return;
  fmt::print(stderr, "Bromo warning: {} while dispatching SIG{}\n",
             thread.take_exception()->cls()->external_name(), sigabbrev_np(signal));
}

void run_dispatcher(Thread& thread) {
  if (!options().reduce_signal_usage) {
    for (int signal : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) unblock(signal);
  }
  os::Deadline start_up_end = os::deadline_after(kStartUpNanos);
  while (true) {
    for (int signal = 1; signal < NSIG; signal++) {
      for (uint32_t count = pending[signal].exchange(0); count > 0; count--) answer(thread, signal);
    }
    SafeScope safe(thread);
    any_pending.park(start_up_end);
    if (start_up_end && os::monotonic_nanos() >= *start_up_end) {
      start_up_end.reset();
      tasks.after_start_up();
    }
  }
}

}  // namespace

Result<void> start_signal_dispatcher(Thread& thread, DispatcherTasks given) {
  tasks = given;
  if (!options().reduce_signal_usage) ::signal(SIGQUIT, count_signal);
  return start_service_thread(thread, "Signal Dispatcher", run_dispatcher);
}

bool handle_sent_bus_signal() {
  sighandler_t handler = bus_handler;
  if (handler != SIG_DFL && handler != SIG_IGN) handler(SIGBUS);
  return handler != SIG_DFL;
}

// Returns the handler that was there.
BROMO_EXPORT void* JVM_RegisterSignal(jint signal, void* handler) {
  if (signal == SIGSEGV || signal == SIGILL || signal == SIGFPE || signal == SIGQUIT) {
    return kRefused;
  }
  if (is_shutdown_signal(signal)) {
    if (options().reduce_signal_usage) return kRefused;
    // As under nohup.
    if (current_handler(signal) == SIG_IGN) return reinterpret_cast<void*>(SIG_IGN);
  }
  auto wanted = handler == kJavaHandler ? count_signal : reinterpret_cast<sighandler_t>(handler);
  sighandler_t previous =
      signal == SIGBUS ? bus_handler.exchange(wanted) : ::signal(signal, wanted);
  return previous == count_signal ? kJavaHandler : reinterpret_cast<void*>(previous);
}

BROMO_EXPORT jboolean JVM_RaiseSignal(jint signal) {
  if (options().reduce_signal_usage && (is_shutdown_signal(signal) || signal == SIGQUIT)) {
    return JNI_FALSE;
  }
  if (is_shutdown_signal(signal) && current_handler(signal) == SIG_IGN) return JNI_FALSE;
  ::raise(signal);
  return JNI_TRUE;
}

// The name has no "SIG".
BROMO_EXPORT jint JVM_FindSignal(const char* name) {
  // The C library calls these POLL and CHLD.
  if (std::strcmp(name, "IO") == 0) return SIGIO;
  if (std::strcmp(name, "CLD") == 0) return SIGCHLD;
  for (int signal = 1; signal < NSIG; signal++) {
    const char* known = sigabbrev_np(signal);
    if (known != nullptr && std::strcmp(name, known) == 0) return signal;
  }
  return -1;
}

}  // namespace bromo
