#include "service/services.h"

#include <unistd.h>

#include <algorithm>

#include "base/launch/command_line.h"
#include "base/logging/log_file.h"
#include "service/flags_in_force.h"
#include "service/jvmti/agents.h"
#include "service/thread_dump.h"
#include "service/tools/attach_listener.h"
#include "service/tools/counters.h"
#include "service/tools/java_services.h"

namespace bromo {

void prepare_for_tools() {
  if (!options().disable_attach_mechanism) remove_stale_attach_socket();
}

Result<void> start_services(Thread& thread) {
  if (options().print_flags_final) write_fully(STDOUT_FILENO, describe_flags(options_in_force()));
  // jps and jcmd list themselves, and may do so before the first sample.
  if (given_property("jdk.module.main") == "jdk.jcmd") publish_counters(thread);
  if (std::ranges::none_of(options().arguments, is_management_property)) return {};
  return start_management_agent(thread);
}

void answer_quit_signal(Thread& thread) {
  if (answer_attach_request(thread)) return;
  print_thread_dump(thread);
  ask_agents_to_dump(thread);
}

void stop_services() {
  remove_counters();
  remove_attach_socket();
}

}  // namespace bromo
