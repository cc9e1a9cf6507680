// The signals that the processor raises.
#pragma once

namespace bromo {

// A fault that is not the VM's goes to the handler that was there before, or to the one that
// libjsig has recorded since. If there is none, it ends the process with a crash report.
void install_fault_handlers();

}  // namespace bromo
