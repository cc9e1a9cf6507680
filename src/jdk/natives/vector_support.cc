// The Vector API runs as the Java code that it falls back on. It asks only which shape to prefer.

#include "jdk/natives/builtins.h"
#include "model/class.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr int32_t kPreferredVectorBytes = 16;

int32_t register_natives(Thread& thread) { return 0; }

int32_t max_lane_count(Thread& thread, Handle<Mirror> element) {
  if (element.is_null() || !element->mirrored()->is_primitive()) return -1;
  return kPreferredVectorBytes / size_in_bytes(element->mirrored()->basic_type);
}

// With none, the library binds no native vector maths.
Result<Handle<>> cpu_features(Thread& thread) { return new_string(thread, ""); }

constexpr Builtin kBuiltins[] = {
    builtin<cpu_features>("getCPUFeatures", "()Ljava/lang/String;"),
    builtin<register_natives>("registerNatives", "()I"),
    builtin<max_lane_count>("getMaxLaneCount", "(Ljava/lang/Class;)I"),
};

}  // namespace

Builtins vector_support_builtins() { return kBuiltins; }

}  // namespace bromo
