// JNI_CreateJavaVM: builds the whole from its parts, and boots the class library.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/platform/x86.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <new>
#include <vector>

#include "base/jdk_release.h"
#include "base/launch/command_line.h"
#include "base/native_memory.h"
#include "cache/store.h"
#include "code/code_heap.h"
#include "gc/heap.h"
#include "jdk/jni/functions.h"
#include "jdk/jni/native_lookup.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/lifetime.h"
#include "jdk/signals.h"
#include "loading/loader.h"
#include "objects/exceptions.h"
#include "service/jvmti/agents.h"
#include "service/services.h"
#include "service/tools/counters.h"
#include "threads/monitor.h"
#include "vm/faults.h"
#include "vm/wiring.h"
#include "x64/interpreter/interpreter.h"
#include "x64/routines/routines.h"
#include "x64/stubs/generators.h"

namespace bromo {
namespace {

std::atomic<bool> is_claimed = false;

// This library is <home>/lib/server/libjvm.so.
std::string home_of(std::string_view library) {
  for (int i = 0; i < 3; i++) library = library.substr(0, library.rfind('/'));
  return std::string(library);
}

// Links are resolved only if they must be, since the home may be made of them. But a program that
// embeds the VM may have opened it by a relative path, or through a link in a folder of libraries.
std::string find_java_home() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(find_java_home), &library);
  std::string home = home_of(library.dli_fname);
  if (home.starts_with('/') && access((home + "/lib/modules").c_str(), F_OK) == 0) return home;
  std::array<char, PATH_MAX> resolved{};
  return realpath(library.dli_fname, resolved.data()) != nullptr ? home_of(resolved.data()) : home;
}

// A file that took the number of a closed standard stream would receive what the program prints.
// Each stand-in is opened the wrong way round, so that using the stream still fails.
void occupy_closed_streams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

bool accept_options(const JavaVMInitArgs& args) {
  std::vector<VmOption> given;
  for (const JavaVMOption& option : std::span(args.options, args.nOptions)) {
    given.push_back({option.optionString, option.extraInfo});
  }
  ParsedOptions parsed = parse_options(given, args.ignoreUnrecognized != JNI_FALSE);
  if (!parsed.error.empty()) {
    // Scripts find a failure to start on standard output, and a bad option on standard error.
    fmt::print(parsed.error.starts_with("Error occurred") ? stdout : stderr, "{}\n", parsed.error);
    return false;
  }
  parsed.options.java_home = find_java_home();
  set_options(std::move(parsed.options));
  return true;
}

void require(const std::string& error) {
  if (!error.empty()) exit_during_start(error);
}

// All that must be there before any Java code can run.
Thread& build_machine() {
  if (!CPU_FEATURE_ACTIVE(SSE4_2) || !CPU_FEATURE_ACTIVE(POPCNT)) {
    exit_during_start("This processor is not supported: Bromo needs SSE4.2 and POPCNT");
  }
  install_fault_handlers();
  cache::open_store();
  if (!code_heap::initialize(options().reserved_code_cache_size)) {
    exit_during_start("Could not reserve enough space for code cache");
  }
  require(heap::initialize(options()));
  generate_stubs();
  generate_interpreter();
  wire_layers();
  require(open_java_library());
  open_boot_sources();
  auto* thread = new Thread();
  if (!thread->attach()) exit_during_start("Could not reserve memory for the main thread");
  return *thread;
}

Result<void> boot(Thread& thread) {
  HandleScope scope(thread);
  BROMO_TRY(bootstrap_classes(thread));
  BROMO_TRY(boot_class_library(thread));
  prepare_for_tools();
  BROMO_TRY(start_signal_dispatcher(thread, {answer_quit_signal, start_counters}));
  start_agents(thread);
  return start_services(thread);
}

}  // namespace

BROMO_EXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* init_args) {
  const auto& args = *static_cast<const JavaVMInitArgs*>(init_args);
  if (!is_claimed) require(select_jdk_release(find_java_home()));
  if (args.version == JNI_VERSION_1_1 || !is_supported_jni_version(args.version)) {
    return JNI_EVERSION;
  }
  if (is_claimed.exchange(true)) return is_vm_destroyed() ? JNI_ERR : JNI_EEXIST;
  occupy_closed_streams();
  std::set_new_handler(exit_for_native_memory);
  if (!accept_options(args)) {
    is_claimed = false;
    return JNI_EINVAL;
  }
  get_other_environment = create_agent_environment;
  require(load_agents());
  Thread& thread = build_machine();
  if (!boot(thread).ok()) exit_during_start(describe_throwable(thread.pending_exception));
  seed_identity_hashes(thread);
  mark_vm_created();
  thread.become_safe();
  *vm = java_vm();
  *env = env_of(thread);
  return JNI_OK;
}

}  // namespace bromo
