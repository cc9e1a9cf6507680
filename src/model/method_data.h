// The part of a method that is made only once it is needed.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/low_memory.h"
#include "classfile/reference_map.h"
#include "model/compilation_state.h"
#include "model/profile.h"

namespace bromo {

struct Method;

struct MethodData {
  // Thread-safe.
  const ReferenceMaps& reference_maps(const Method& method);

  std::once_flag reference_maps_once;
  std::unique_ptr<ReferenceMaps> lazy_reference_maps;
  std::atomic<Profile*> profile = nullptr;  // See Profile::of.
  Low<Method> replacement;  // The newest body, once a redefinition has replaced this one.
  std::atomic<uint32_t> keep_count = 0;  // See keep_interpreted.
  TrapHistory traps;
  CompilationState compilation;
};

}  // namespace bromo
