// Finds the JDK's annotations that speak to the VM.
#pragma once

#include <cstdint>
#include <span>

#include "classfile/shape.h"

namespace bromo {

// The VmAnnotation bits in a RuntimeVisibleAnnotations attribute, which may be malformed.
uint16_t read_vm_annotations(const ClassShape& shape, std::span<const uint8_t> info);

}  // namespace bromo
