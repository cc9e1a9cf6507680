// ClassFileLoadHook: lets agents change a class file before the VM reads it.
#pragma once

#include <span>
#include <string_view>

#include "model/class.h"
#include "threads/agent_events.h"

namespace bromo::jvmti {

struct ClassFile {
  Loader& loader;
  std::string_view name;  // May be empty.
  Handle<> protection_domain;
  std::span<const uint8_t> bytes;
  Class* redefined = nullptr;
  bool is_retransformation = false;  // Then only the agents that can retransform see it.
};

TransformedFile transform_class_file(Thread& thread, const ClassFile& file);

// Before the code in `file` runs. It may run Java code.
void allow_for_transformation(Thread& thread, const Class& cls, const TransformedFile& file);
// As the class is defined or redefined from `file`.
void keep_retransformation_base(const Class& cls, const TransformedFile& file);
// The bytes that a retransformation starts from.
std::vector<uint8_t> retransformation_base(const Class& cls);
void forget_dead_transformations();

}  // namespace bromo::jvmti
