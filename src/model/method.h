// A method of a defined class: its declaration, how it is dispatched, and where its calls go.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/low_memory.h"
#include "classfile/shape.h"

namespace bromo {

struct Class;
struct MethodData;
struct ResolvedEntry;

// How a call to a resolved method finds the method to run (JVMS 5.4.6).
enum class Dispatch : uint8_t {
  kDirect,     // It is that method: static, private, a constructor, or final.
  kVirtual,    // The receiver's vtable has it at `table_index`.
  kInterface,  // The receiver's SuperEntry for `holder` has it at `table_index`.
};

enum class MethodKind : uint8_t {
  kDeclared,
  // Stand-ins in dispatch tables, where selection fails. Calling one throws.
  kConflictingDefaults,
  kInaccessible,
  // The signature-polymorphic primitives, one Method per erased descriptor.
  kInvokeBasic,
  kLinkToStatic,
  kLinkToSpecial,
  kLinkToVirtual,
  kLinkToInterface,
  kLinkToNative,
};

struct Method {
  // Fills in all that follows from the shape. `entry` is for the caller to set.
  Method(Class& holder_class, const MethodShape& method_shape);

  std::string_view name() const { return shape->name.view(); }
  std::string_view descriptor() const { return shape->descriptor.view(); }
  bool is_static() const { return flags.is_static(); }
  bool has(VmAnnotation annotation) const { return (annotations & to_number(annotation)) != 0; }
  bool is_linker() const { return kind >= MethodKind::kInvokeBasic; }
  std::string source_name() const;  // "void a.B.run(int)", as error messages show it.

  // What only methods that have run for a while need. Made on first use; thread-safe.
  MethodData& data();

  // Where every call goes. It starts as Stubs::prepare_entry.
  std::atomic<Address> entry = 0;
  union {
    const uint8_t* code;    // The execution form.
    void* native_function;  // A JNI function or a builtin, once bound.
  };
  const MethodShape* shape;
  std::atomic<MethodData*> lazy_data = nullptr;
  Low<Class> holder;
  Low<ResolvedEntry> resolved;  // The holder's, copied here before the method is first interpreted.
  // The interpreter takes from this at each call and backward branch, and asks the tiering policy
  // when it turns negative.
  int32_t budget = 0;
  uint32_t table_index = 0;
  uint16_t argument_slots;
  uint16_t max_locals;
  uint16_t max_stack;
  AccessFlags flags;
  uint16_t annotations;  // VmAnnotation bits; none unless the holder is trusted.
  uint8_t result_slots;
  BasicType return_type;
  Dispatch dispatch = Dispatch::kDirect;
  MethodKind kind = MethodKind::kDeclared;
  bool may_write_finals;  // An initialiser, or any method of a class older than version 53.
  std::atomic<bool> is_overridden = false;
};

static_assert(sizeof(Method) == 64);

}  // namespace bromo
