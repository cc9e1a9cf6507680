// The small Java values that reflection hands out: arrays of classes, names and raw attributes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "objects/java_arrays.h"

namespace bromo {

inline Class& mirrored(Handle<Mirror> mirror) { return *mirror->mirrored(); }

Result<Handle<Array>> new_class_array(Thread& thread, std::span<Class* const> classes);

// Class.getName, which is interned and kept in the mirror.
Result<Handle<>> class_name_string(Thread& thread, Class& cls);

// These two are null where `table` lacks the attribute.
Result<Handle<>> signature_string(Thread& thread, const ClassShape& shape, Attributes table);
Result<Handle<Array>> attribute_bytes(Thread& thread, const ClassShape& shape, Attributes table,
                                      std::string_view name);

inline constexpr std::string_view kAnnotationsAttribute = "RuntimeVisibleAnnotations";
inline constexpr std::string_view kTypeAnnotationsAttribute = "RuntimeVisibleTypeAnnotations";

}  // namespace bromo
