// The lines of -XX:+PrintCompilation and -Xlog:jit+compilation, and the symbol map for Linux perf.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "code/compiled_method.h"

namespace bromo {

// "java.lang.String::hashCode"
std::string qualified_name(const Method& method);

void log_installation(const CompiledMethod& code, int64_t nanos);
void log_failure(const CodeIdentity& identity, std::string_view reason);
void log_retirement(const CompiledMethod& code);

}  // namespace bromo
