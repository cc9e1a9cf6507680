// New objects. Each function may collect, and throws OutOfMemoryError if that does not help.
#pragma once

#include <cstdint>
#include <span>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Runs no initialiser or constructor.
Result<Handle<>> allocate_instance(Thread& thread, Class& cls);
// Throws NegativeArraySizeException too.
Result<Handle<Array>> allocate_array(Thread& thread, Class& array_class, int32_t length);
Result<Handle<Array>> allocate_primitive_array(Thread& thread, BasicType element, int32_t length);
Result<Handle<Array>> allocate_array_of(Thread& thread, Class& element, int32_t length);
Result<Handle<Array>> allocate_multi_array(Thread& thread, Class& array_class,
                                           std::span<const int32_t> lengths);
Result<Handle<Array>> allocate_byte_array(Thread& thread, std::span<const uint8_t> contents);
// Object.clone.
Result<Handle<>> clone_object(Thread& thread, Handle<> original);

// For each instance of a class that has a finaliser, when Object.<init> returns.
Result<void> register_finalizer(Thread& thread, Handle<> object);

// The mirror of `cls`, with room for its statics: `static_size` bytes that start with the
// references. None of its Java fields is set.
Result<Handle<Mirror>> allocate_mirror(Thread& thread, Class& class_class, Class& cls,
                                       uint32_t static_size, uint32_t static_reference_count);

inline Handle<Mirror> mirror_of(const Class& cls) { return Handle<Mirror>(cls.mirror_slot.get()); }

}  // namespace bromo
