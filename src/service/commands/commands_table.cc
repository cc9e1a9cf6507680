// Every diagnostic command. A new one is a function and a row here.
#include "base/launch/command_line.h"
#include "base/text.h"
#include "base/uptime.h"
#include "base/version.h"
#include "objects/jdk_members.h"
#include "service/commands/class_histogram.h"
#include "service/commands/commands.h"
#include "service/explain/explain.h"
#include "service/flags_in_force.h"
#include "service/heap_dump/heap_dump.h"
#include "service/management/pools.h"
#include "service/thread_dump.h"
#include "service/tools/java_services.h"

namespace bromo::command {
namespace {

using Text = Result<std::string>;
using enum Command::Impact;
constexpr auto kAttachedOnly = Command::Audience::kAttachedTools;

constinit JavaMethod run_finalizers{"java/lang/System", "runFinalization", "()V"};

Text histogram(Thread& thread, const CommandArguments& arguments) {
  return class_histogram(thread, !arguments.contains("-all"));
}

Text explain(Thread& thread, const CommandArguments& arguments) {
  return explain_memory(thread,
                        arguments.contains("-json") ? ReportFormat::kJson : ReportFormat::kText);
}

Text heap_dump(Thread& thread, const CommandArguments& arguments) {
  const HeapDumpRequest request = {.path = arguments.at("filename"),
                                   .only_live = !arguments.contains("-all"),
                                   .overwrite = arguments.contains("-overwrite")};
  return dump_heap(thread, request).text;
}

Text heap_info(Thread& thread, const CommandArguments& /*unused*/) {
  std::string text;
  for (size_t pool = 0; pool < management::kPoolCount; pool++) {
    const PoolStatus status = management::status_of_pool(pool);
    text += fmt::format(" {:<20} total {}K, used {}K\n", status.name, status.usage.committed / kKB,
                        status.usage.used / kKB);
  }
  return text;
}

Text collect(Thread& thread, const CommandArguments& /*unused*/) {
  heap::collect(thread, GcCause::kDiagnosticCommand);
  return "";
}

Text finalize(Thread& thread, const CommandArguments& /*unused*/) {
  BROMO_TRY(run_finalizers.call(thread));
  return "";
}

Text start_agent(Thread& thread, const CommandArguments& /*unused*/) {
  BROMO_TRY(start_local_management_agent(thread));
  return "";
}

Text agent_status(Thread& thread, const CommandArguments& /*unused*/) {
  return management_agent_status(thread);
}

Text threads(Thread& thread, const CommandArguments& arguments) {
  return thread_dump(thread, arguments.contains("-l"));
}

Text command_line(Thread& thread, const CommandArguments& /*unused*/) {
  return fmt::format(
      "VM Arguments:\njvm_args: {}\njava_command: {}\njava_class_path (initial): {}\n",
      join(options().arguments, ' '), given_property("sun.java.command"),
      given_property("java.class.path"));
}

Text flags(Thread& thread, const CommandArguments& arguments) {
  return arguments.contains("-all") ? describe_flags(options_in_force()) : changed_flags() + "\n";
}

Text set_one_flag(Thread& thread, const CommandArguments& arguments) {
  BROMO_TRY(change_flag(thread, arguments.at("name"), arguments.at("value")));
  return "";
}

Text properties(Thread& thread, const CommandArguments& /*unused*/) {
  return serialized_system_properties(thread);
}

Text uptime(Thread& thread, const CommandArguments& /*unused*/) {
  return fmt::format("{:.3f} s\n", to_seconds(uptime_nanos()));
}

Text version(Thread& thread, const CommandArguments& /*unused*/) {
  return fmt::format("{} version {}\nJDK {}\n", kVmName, vm_version(), jdk_version_text());
}

constexpr CommandParameter kNoCollection = {"-all", "Do not collect first."};
constexpr CommandParameter kHistogramParameters[] = {kNoCollection};
constexpr CommandParameter kExplainParameters[] = {{"-json", "Print JSON."}};
constexpr CommandParameter kDumpParameters[] = {
    kNoCollection, {"-overwrite", "Replace the file if it exists."}, {"filename", "The file."}};
constexpr CommandParameter kThreadParameters[] = {{"-l", "Show java.util.concurrent locks too."},
                                                  {"-e", "Accepted, and changes nothing."}};
constexpr CommandParameter kSetParameters[] = {{"name", "The flag."}, {"value", "Its new value."}};
constexpr CommandParameter kFlagParameters[] = {{"-all", "Show those at their defaults too."}};

// One row to a line reads better than wrapped rows.
// clang-format off
constexpr Command kCommands[] = {
    {"GC.class_histogram", histogram, kHigh, "Count the objects of each class.", kHistogramParameters},
    {"GC.explain", explain, kHigh, "Show what retains the heap, and advise on tuning.", kExplainParameters},
    {"GC.heap_dump", heap_dump, kHigh, "Write the heap to a file, in HPROF.", kDumpParameters, kAttachedOnly},
    {"GC.heap_info", heap_info, kLow, "Show the size and use of each memory pool."},
    {"GC.run", collect, kMedium, "Run a full collection."},
    {"GC.run_finalization", finalize, kMedium, "Call System.runFinalization()."},
    {"ManagementAgent.start_local", start_agent, kLow, "Start the local JMX connector.", {}, kAttachedOnly},
    {"ManagementAgent.status", agent_status, kLow, "Show the JMX agent's state.", {}, kAttachedOnly},
    {"Thread.print", threads, kMedium, "Show every thread's stack and locks.", kThreadParameters},
    {"VM.command_line", command_line, kLow, "Show how the VM was started."},
    {"VM.flags", flags, kLow, "Show the flags and their values.", kFlagParameters},
    {"VM.set_flag", set_one_flag, kLow, "Change HeapDumpOnOutOfMemoryError or HeapDumpPath.", kSetParameters, kAttachedOnly},
    {"VM.system_properties", properties, kLow, "Show the system properties."},
    {"VM.uptime", uptime, kLow, "Show how long the VM has run."},
    {"VM.version", version, kLow, "Show the versions of the VM and the JDK."},
};
// clang-format on

}  // namespace
}  // namespace bromo::command

std::span<const bromo::Command> bromo::all_commands() { return command::kCommands; }
