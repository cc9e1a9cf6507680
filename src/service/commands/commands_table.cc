// Every diagnostic command. A new one is a function and a row here.
#include "base/jdk_release.h"
#include "base/launch/command_line.h"
#include "base/text.h"
#include "base/uptime.h"
#include "base/version.h"
#include "loading/unloading.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "service/commands/class_histogram.h"
#include "service/commands/class_reports.h"
#include "service/commands/commands.h"
#include "service/commands/process_reports.h"
#include "service/explain/explain.h"
#include "service/flags_in_force.h"
#include "service/heap_dump/heap_dump.h"
#include "service/jvmti/agents.h"
#include "service/management/pools.h"
#include "service/thread_dump.h"
#include "service/tools/java_services.h"

namespace bromo::command {
namespace {

using Text = Result<std::string>;
using enum Command::Impact;
using enum CommandParameter::Kind;
constexpr auto kAttachedOnly = Command::Audience::kAttachedTools;

constinit JavaMethod run_finalizers{"java/lang/System", "runFinalization", "()V"};

// Empty if it was not given.
std::string text_of(const CommandArguments& arguments, std::string_view name) {
  const auto found = arguments.find(name);
  return found == arguments.end() ? "" : found->second;
}

// For a report that takes no arguments.
template <auto kReport>
Text plain(Thread& thread, const CommandArguments& /*unused*/) {
  if constexpr (std::is_invocable_v<decltype(kReport)>) {
    return kReport();
  } else {
    return kReport(thread);
  }
}

Text histogram(Thread& thread, const CommandArguments& arguments) {
  return class_histogram(thread, !arguments.contains("-all"));
}

Text explain(Thread& thread, const CommandArguments& arguments) {
  return explain_memory(thread,
                        arguments.contains("-json") ? ReportFormat::kJson : ReportFormat::kText);
}

Text heap_dump(Thread& thread, const CommandArguments& arguments) {
  const HeapDumpRequest request = {
      .path = arguments.at("filename"),
      .only_live = !arguments.contains("-all"),
      .overwrite = arguments.contains("-overwrite"),
      .gzip_level = BROMO_TRY(parse_gzip_level(thread, text_of(arguments, "-gz")))};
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
  release_unloaded_memory();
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

Text start_remote_agent(Thread& thread, const CommandArguments& arguments) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : arguments) {
    settings.push_back(fmt::format("com.sun.management.{}={}", name, value));
  }
  BROMO_TRY(start_remote_management_agent(thread, join(settings, ',')));
  return "";
}

Text stop_remote_agent(Thread& thread, const CommandArguments& /*unused*/) {
  BROMO_TRY(stop_remote_management_agent(thread));
  return "";
}

// A jar is a Java agent.
Text load_agent(Thread& thread, const CommandArguments& arguments) {
  const std::string path = arguments.at("library path"), text = text_of(arguments, "agent option");
  const AgentOption agent = path.ends_with(".jar")
                                ? AgentOption{"instrument", text.empty() ? path : path + "=" + text}
                                : AgentOption{path, text, true};
  return fmt::format("return code: {}\n", BROMO_TRY(attach_agent(thread, agent)));
}

Text dump_agents(Thread& thread, const CommandArguments& /*unused*/) {
  ask_agents_to_dump(thread);
  return "";
}

Text loaders(Thread& thread, const CommandArguments& arguments) {
  return loader_tree(thread, arguments.contains("show-classes"));
}

Text threads(Thread& thread, const CommandArguments& arguments) {
  return thread_dump(thread, arguments.contains("-l"));
}

Text threads_to_file(Thread& thread, const CommandArguments& arguments) {
  if (!jdk_release().has_virtual_threads) {
    return raise(thread, Throwable::kIllegalArgument, "Thread.dump_to_file needs JDK 21 or later");
  }
  const std::string format = arguments.contains("-format") ? arguments.at("-format") : "plain";
  if (!lists_word("plain json", format)) {
    return raise(thread, Throwable::kIllegalArgument, "-format must be plain or json");
  }
  return dump_threads_to_file(thread, arguments.at("filepath"), format == "json",
                              arguments.contains("-overwrite"));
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

Text uptime(Thread& thread, const CommandArguments& /*unused*/) {
  return fmt::format("{:.3f} s\n", to_seconds(uptime_nanos()));
}

Text version(Thread& thread, const CommandArguments& /*unused*/) {
  return fmt::format("{} version {}\nJDK {}\n", kVmName, vm_version(), jdk_version_text());
}

Text info(Thread& thread, const CommandArguments& arguments) {
  std::string text;
  for (auto* part : {version, command_line}) text += BROMO_TRY(part(thread, arguments)) + "\n";
  text +=
      fmt::format("Flags: {}\nUptime: {}\n", changed_flags(), BROMO_TRY(uptime(thread, arguments)));
  text += fmt::format("Memory:\n{}\n{}\n", BROMO_TRY(heap_info(thread, arguments)),
                      code_cache_summary());
  return text + fmt::format("Signal Handlers:\n{}\nDynamic libraries:\n{}", signal_handlers(),
                            mapped_files());
}

constexpr CommandParameter kNoCollection = {"-all", "Do not collect first."};
constexpr CommandParameter kHistogramParameters[] = {kNoCollection};
constexpr CommandParameter kExplainParameters[] = {{"-json", "Print JSON."}};
constexpr CommandParameter kDumpParameters[] = {
    kNoCollection,
    {"-overwrite", "Replace the file if it exists."},
    {"-gz", "Compress it, from 1 (fastest) to 9.", kSetting},
    {"filename", "The file.", kRequired}};
constexpr CommandParameter kThreadParameters[] = {{"-l", "Show java.util.concurrent locks too."},
                                                  {"-e", "Accepted, and changes nothing."}};
constexpr CommandParameter kThreadFileParameters[] = {
    {"-overwrite", "Replace the file if it exists."},
    {"-format", "plain or json.", kSetting},
    {"filepath", "The file.", kRequired}};
constexpr CommandParameter kSetParameters[] = {{"name", "The flag.", kRequired},
                                               {"value", "Its new value.", kRequired}};
constexpr CommandParameter kFlagParameters[] = {{"-all", "Show those at their defaults too."}};
constexpr CommandParameter kLoaderParameters[] = {{"show-classes", "List their classes too."}};
constexpr CommandParameter kAgentParameters[] = {
    {"library path", "A jar, or the absolute path of a library.", kRequired},
    {"agent option", "What the agent is given.", kOptional}};
constexpr CommandParameter kHelpParameters[] = {
    {"command name", "The name of the command for which we want help", kOptional},
    {"-all", "Show help for all commands"}};
constexpr const char* kAsProperty = "As the property com.sun.management.NAME.";
constexpr CommandParameter kRemoteParameters[] = {
    {"config.file", kAsProperty, kSetting},
    {"jmxremote.host", kAsProperty, kSetting},
    {"jmxremote.port", kAsProperty, kSetting},
    {"jmxremote.rmi.port", kAsProperty, kSetting},
    {"jmxremote.ssl", kAsProperty, kSetting},
    {"jmxremote.registry.ssl", kAsProperty, kSetting},
    {"jmxremote.authenticate", kAsProperty, kSetting},
    {"jmxremote.password.file", kAsProperty, kSetting},
    {"jmxremote.access.file", kAsProperty, kSetting},
    {"jmxremote.login.config", kAsProperty, kSetting},
    {"jmxremote.ssl.enabled.cipher.suites", kAsProperty, kSetting},
    {"jmxremote.ssl.enabled.protocols", kAsProperty, kSetting},
    {"jmxremote.ssl.need.client.auth", kAsProperty, kSetting},
    {"jmxremote.ssl.config.file", kAsProperty, kSetting}};
constexpr const char* kHelpDescription =
    "For more information about a specific command use 'help <command>'. With no argument this "
    "will "
    "show a list of available commands. 'help all' will show help for all commands.";

// One row to a line reads better than wrapped rows.
// clang-format off
constexpr Command kCommands[] = {
    {"Compiler.codecache", plain<code_cache_summary>, kLow, "Show the size and use of the code heap."},
    {"Compiler.codelist", plain<code_list>, kMedium, "List the compiled methods."},
    {"GC.class_histogram", histogram, kHigh, "Count the objects of each class.", kHistogramParameters},
    {"GC.explain", explain, kHigh, "Show what retains the heap, and advise on tuning.", kExplainParameters},
    {"GC.finalizer_info", plain<finalizer_queue>, kMedium, "Count the objects that wait for their finalisers."},
    {"GC.heap_dump", heap_dump, kHigh, "Write the heap to a file, in HPROF.", kDumpParameters, kAttachedOnly},
    {"GC.heap_info", heap_info, kLow, "Show the size and use of each memory pool."},
    {"GC.run", collect, kMedium, "Run a full collection."},
    {"GC.run_finalization", finalize, kMedium, "Call System.runFinalization()."},
    {"JVMTI.agent_load", load_agent, kLow, "Load an agent.", kAgentParameters, kAttachedOnly},
    {"JVMTI.data_dump", dump_agents, kHigh, "Ask the agents to write out their data.", {}, kAttachedOnly},
    {"ManagementAgent.start", start_remote_agent, kLow, "Start the remote JMX connector.", kRemoteParameters, kAttachedOnly},
    {"ManagementAgent.start_local", start_agent, kLow, "Start the local JMX connector.", {}, kAttachedOnly},
    {"ManagementAgent.status", plain<management_agent_status>, kLow, "Show the JMX agent's state.", {}, kAttachedOnly},
    {"ManagementAgent.stop", stop_remote_agent, kLow, "Stop the remote JMX connector.", {}, kAttachedOnly},
    {"Thread.dump_to_file", threads_to_file, kMedium, "Write the stacks of all threads, virtual ones too, to a file.", kThreadFileParameters, kAttachedOnly},
    {"Thread.print", threads, kMedium, "Show every thread's stack and locks.", kThreadParameters},
    {"VM.classloader_stats", plain<loader_statistics>, kLow, "Count the classes of each loader."},
    {"VM.classloaders", loaders, kMedium, "Show the tree of class loaders.", kLoaderParameters},
    {"VM.command_line", command_line, kLow, "Show how the VM was started."},
    {"VM.dynlibs", plain<mapped_files>, kLow, "Show the libraries and other mapped files."},
    {"VM.flags", flags, kLow, "Show the flags and their values.", kFlagParameters},
    {"VM.info", info, kLow, "Describe the VM, its memory and its process."},
    {"VM.set_flag", set_one_flag, kLow, "Change one of the HeapDump flags.", kSetParameters, kAttachedOnly},
    {"VM.start_java_debugging", plain<start_debugger>, kHigh, "Start a debugger that was loaded with onjcmd=y.", {}, kAttachedOnly},
    {"VM.system_properties", plain<serialized_system_properties>, kLow, "Show the system properties."},
    {"VM.uptime", uptime, kLow, "Show how long the VM has run."},
    {"VM.version", version, kLow, "Show the versions of the VM and the JDK."},
    {"help", command_help, kLow, kHelpDescription, kHelpParameters},
};
// clang-format on

}  // namespace
}  // namespace bromo::command

std::span<const bromo::Command> bromo::all_commands() { return command::kCommands; }
