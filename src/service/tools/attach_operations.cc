#include "service/tools/attach_operations.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "base/logging/log_file.h"
#include "base/text.h"
#include "objects/exceptions.h"
#include "objects/strings.h"
#include "service/commands/class_histogram.h"
#include "service/commands/commands.h"
#include "service/flags_in_force.h"
#include "service/heap_dump/heap_dump.h"
#include "service/inspect/stepper.h"
#include "service/inspect/views.h"
#include "service/jvmti/agents.h"
#include "service/thread_dump.h"
#include "service/tools/java_services.h"

namespace bromo {
namespace {

constexpr int kFailedStatus = -1;

std::string print_flag(std::string_view name) {
  const Flag* flag = find_flag(name);
  if (flag == nullptr) return fmt::format("no such flag '{}'\n", name);
  return flag_as_option(*flag, options_in_force()) + "\n";
}

// Without a path, the table itself is the reply.
Result<std::string> histogram(Thread& thread, bool only_live, const std::string& path) {
  if (path.empty()) return class_histogram(thread, only_live);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file < 0) {
    return raise(thread, {"java/io/IOException"}, "Unable to create {}: {}", path,
                 std::strerror(errno));
  }
  write_fully(file, class_histogram(thread, only_live));
  close(file);
  return fmt::format("Heap inspection file created: {}\n", path);
}

// For the page of `bromo inspect`.
Result<JsonObject> inspect(Thread& thread, const AttachArguments& arguments) {
  const auto [view, first, second] = arguments;
  if (view == "heap") return inspector::heap_view(parse_size(first).value_or(0));
  if (view == "classes") return inspector::classes_view(thread, first);
  if (view == "methods") return inspector::methods_view(thread, first);
  if (view == "threads") return inspector::threads_view(thread);
  if (view == "hot") return inspector::hot_methods_view();
  if (view == "stepper") return inspector::control_stepper(thread, first, second);
  return raise(thread, Throwable::kIllegalArgument, "There is no view '{}'", view);
}

Result<std::string> perform(Thread& thread, std::string_view operation,
                            const AttachArguments& arguments) {
  const auto [first, second, third] = arguments;
  if (operation == "jcmd") return run_command(thread, first);
  if (operation == "inspect") return BROMO_TRY(inspect(thread, arguments)).text();
  if (operation == "properties") return serialized_system_properties(thread);
  if (operation == "agentProperties") return serialized_agent_properties(thread);
  if (operation == "load") {
    AgentOption agent{std::string(first), std::string(third), second == "true"};
    return fmt::format("return code: {}\n", BROMO_TRY(attach_agent(thread, agent)));
  }
  if (operation == "printflag") return print_flag(first);
  if (operation == "setflag") {
    BROMO_TRY(change_flag(thread, first, second));
    return "";
  }
  if (operation == "inspectheap") return histogram(thread, first != "-all", std::string(second));
  if (operation == "threaddump") return thread_dump(thread, first.find('l') != first.npos);
  if (operation == "dumpheap") {
    const HeapDumpRequest request = {.path = std::string(first),
                                     .only_live = second != "-all",
                                     .gzip_level = BROMO_TRY(parse_gzip_level(thread, third))};
    return dump_heap(thread, request).text;
  }
  if (operation == "datadump") {
    ask_agents_to_dump(thread);
    return "";
  }
  return raise(thread, Throwable::kUnsupportedOperation, "Bromo has no operation '{}'", operation);
}

}  // namespace

AttachReply run_attach_operation(Thread& thread, std::string_view operation,
                                 const AttachArguments& arguments) {
  Result<std::string> text = perform(thread, operation, arguments);
  if (text.ok()) return {.text = std::move(text).value()};
  Object* exception = thread.take_exception().get();
  Object* message = detail_message(exception);
  return {kFailedStatus, fmt::format("{}: {}\n", exception->cls()->external_name(),
                                     message == nullptr ? "" : string_text(message))};
}

}  // namespace bromo
