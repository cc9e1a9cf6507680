// What must hold of any class that the parser or the verifier accepts.
#pragma once

#include "classfile/shape.h"

namespace bromo::fuzz {

// Reads the constants and attributes as reflection and stack traces do, which check nothing.
void read_parsed_class(const ClassShape& shape);

// Runs the analyses that trust the verifier, and checks that they agree with it.
void check_verified_class(const ClassShape& shape);

}  // namespace bromo::fuzz
