// What tools ask for that the class library, and not the VM, provides.
#pragma once

#include <string>
#include <string_view>

#include "threads/thread.h"

namespace bromo {

// One of the JDK's, which the boot layer may lack.
Result<void> load_module(Thread& thread, std::string_view name);

// As Properties.store writes them.
Result<std::string> serialized_system_properties(Thread& thread);
Result<std::string> serialized_agent_properties(Thread& thread);

// jdk.internal.vm.ThreadDumper, which lists virtual threads too. Returns its report.
Result<std::string> dump_threads_to_file(Thread& thread, std::string_view path, bool is_json,
                                         bool may_overwrite);

// The JMX agent, as the com.sun.management.* properties set it up.
Result<void> start_management_agent(Thread& thread);
// The connector for this user's tools on this machine.
Result<void> start_local_management_agent(Thread& thread);
// `settings` is like "com.sun.management.jmxremote.port=7091,...".
Result<void> start_remote_management_agent(Thread& thread, std::string_view settings);
Result<void> stop_remote_management_agent(Thread& thread);
Result<std::string> management_agent_status(Thread& thread);

}  // namespace bromo
