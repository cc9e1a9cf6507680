// Puts a VerifyError into words.
#pragma once

#include <string>

#include "classfile/verification/method_context.h"

namespace bromo::verification {

// The message of the error, in the layout that Java users know and that their tools parse.
std::string explain(const MethodContext& context, const Problem& problem);

}  // namespace bromo::verification
