// The signals that the processor raises.
#pragma once

namespace bromo {

// A fault that is not the VM's goes to the handler that was there before, or if there was none,
// ends the process with a crash report.
void install_fault_handlers();

}  // namespace bromo
