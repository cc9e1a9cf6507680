// Nothing here can be trusted, the C heap included. So each line is formatted on the stack and
// written at once, and a second fault just ends the report.
#include "vm/crash_report.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "arch/frame_layout.h"
#include "base/version.h"
#include "code/compiled_method.h"
#include "model/class.h"
#include "service/services.h"
#include "threads/frame.h"

namespace bromo {
namespace {

constexpr int kMaxFrames = 100;
constexpr unsigned kSecondsToReport = 10;

std::atomic<pid_t> reporting_thread = 0;
int report_file = -1;

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  std::array<char, 512> line;
  char* end = fmt::format_to_n(line.data(), line.size(), format, std::forward<Args>(args)...).out;
  for (int file : {STDERR_FILENO, report_file}) (void)!write(file, line.data(), end - line.data());
}

[[noreturn]] void abort_now() {
  ::signal(SIGABRT, SIG_DFL);
  std::abort();
}

void say_registers(const mcontext_t& machine) {
  constexpr std::array kNames{"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
                              "rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp"};
  for (size_t i = 0; i < kNames.size(); i++) {
    say("{:>3}={:016x}{}", kNames[i], static_cast<Address>(machine.gregs[i]),
        i % 4 == 3 ? '\n' : ' ');
  }
}

void say_method(std::string_view kind, const Method& method, int64_t offset) {
  say("  {:<11} {}.{}{} +{}\n", kind, method.holder->name, method.name(), method.descriptor(),
      offset);
}

void say_native_frame(Address pc) {
  Dl_info library{};
  if (dladdr(pointer_at<void>(pc), &library) == 0) return say("  unknown     {:#x}\n", pc);
  say("  C           {}+{:#x} {}\n", library.dli_fname, pc - address_of(library.dli_fbase),
      library.dli_sname == nullptr ? "" : library.dli_sname);
}

void say_frame(Address pc, Address fp) {
  const CodeBlock* block = code_heap::find(pc);
  if (block == nullptr) return say_native_frame(pc);
  auto offset = static_cast<int64_t>(pc - block->start);
  if (block->kind == CodeKind::kCompiled)
    return say_method("compiled", block->compiled->method(), offset);
  if (block->kind == CodeKind::kEntry || block->kind == CodeKind::kStub) {
    return say("  stub        {:#x} +{}\n", block->start, offset);
  }
  const Method& method = **pointer_at<Low<Method>>(fp + frame_layout::kMethod);
  if (block->kind == CodeKind::kNative) return say_method("native", method, offset);
  const uint8_t* position = *pointer_at<const uint8_t*>(fp + frame_layout::kBytecodePointer);
  say_method("interpreted", method, position - method.shape->code.data());
}

void say_frame_chain(const mcontext_t& machine, const Thread* thread) {
  Address pc = machine.gregs[REG_RIP];
  Address fp = machine.gregs[REG_RBP];
  for (int depth = 0; depth < kMaxFrames; depth++) {
    say_frame(pc, fp);
    if (fp < static_cast<Address>(machine.gregs[REG_RSP])) return;
    if (thread != nullptr && !thread->is_on_stack(fp)) return;
    pc = *pointer_at<Address>(fp + frame_layout::kReturnAddress);
    fp = *pointer_at<Address>(fp + frame_layout::kCallerFp);
  }
}

void say_unwound_frames() {
  std::array<void*, kMaxFrames> pcs{};
  for (void* pc : std::span(pcs).first(backtrace(pcs.data(), kMaxFrames))) {
    if (code_heap::find(address_of(pc)) == nullptr) say_native_frame(address_of(pc));
  }
}

void say_java_frames(const Thread& thread) {
  auto frames = JavaFrames::on_stack(thread);
  for (int depth = 0; depth < kMaxFrames && !frames.done(); depth++, frames.next()) {
    say_method("Java", frames.method(), to_number(frames.bci()));
  }
}

}  // namespace

void report_crash_and_abort(const siginfo_t& signal, const mcontext_t& machine) {
  pid_t earlier = 0;
  if (!reporting_thread.compare_exchange_strong(earlier, gettid())) {
    while (earlier != gettid()) pause();
    abort_now();
  }
  ::signal(SIGALRM, SIG_DFL);
  alarm(kSecondsToReport);
  std::array<char, 64> path{};
  fmt::format_to_n(path.data(), path.size() - 1, "bromo_err_pid{}.log", getpid());
  report_file = open(path.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  say("#\n# {} {} has crashed: SIG{} at address {}, pid {}, tid {}\n", kVmName, vm_version(),
      sigabbrev_np(signal.si_signo), signal.si_addr, getpid(), gettid());
  if (report_file >= 0) say("# This report is also in {}\n", path.data());
  say("#\n");
  stop_services();
  say_registers(machine);
  Thread* thread = Thread::current();
  say("\nStack:\n");
  // Generated code keeps frame pointers, and other code has unwind tables.
  if (code_heap::find(machine.gregs[REG_RIP]) != nullptr) {
    say_frame_chain(machine, thread);
  } else {
    say_unwound_frames();
    if (thread != nullptr) say_java_frames(*thread);
  }
  abort_now();
}

}  // namespace bromo
