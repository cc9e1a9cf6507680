// What jcmd prints about the process and its compiled code.
#pragma once

#include <string>

namespace bromo {

// The memory map, and so the libraries.
std::string mapped_files();
// Who handles each signal that the VM cares about.
std::string signal_handlers();

std::string code_cache_summary();
// A line for each compilation that is in the code heap.
std::string code_list();

}  // namespace bromo
