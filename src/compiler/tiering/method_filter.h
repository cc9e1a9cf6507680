// The methods that -XX:CompileCommand and -XX:CompileOnly name: `a/B.name` or `a.B::name`, where
// either part may start or end with `*`.
#pragma once

#include <string_view>

#include "model/method.h"

namespace bromo {

bool matches_method_pattern(std::string_view pattern, std::string_view class_name,
                            std::string_view method_name);

// `command` is, for example, "dontinline".
bool has_compile_command(const Method& method, std::string_view command);
bool is_excluded_from_compilation(const Method& method);

}  // namespace bromo
