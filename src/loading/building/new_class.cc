#include "loading/building/new_class.h"

#include <algorithm>
#include <bit>
#include <new>

#include "classfile/opcodes.h"
#include "code/stubs.h"
#include "loading/building/metaspace.h"
#include "loading/loaders/loader_state.h"

namespace bromo {
namespace {

struct SpecialClass {
  std::string_view name;
  ObjectKind kind;
};

constexpr SpecialClass kSpecialClasses[] = {
    {"java/lang/Class", ObjectKind::kMirror},
    {"java/lang/ClassLoader", ObjectKind::kClassLoader},
    {"java/lang/ref/SoftReference", ObjectKind::kSoftReference},
    {"java/lang/ref/WeakReference", ObjectKind::kWeakReference},
    {"java/lang/ref/FinalReference", ObjectKind::kFinalReference},
    {"java/lang/ref/PhantomReference", ObjectKind::kPhantomReference},
};

ObjectKind object_kind(const Class& cls) {
  for (const SpecialClass& special : kSpecialClasses) {
    if (cls.name == special.name) return special.kind;
  }
  return cls.super != nullptr ? cls.super->kind : ObjectKind::kPlain;
}

// A `finalize` that only returns is as good as none.
bool has_finalizer(const Class& cls) {
  static const MemberKey kFinalize("finalize", "()V");
  const Method* own = cls.find_method(kFinalize);
  if (own == nullptr || own->is_static() || own->flags.is_private()) {
    return cls.super != nullptr && cls.super->has_finalizer;
  }
  return own->shape->code.size() != 1 || own->code[0] != to_number(Op::kReturn);
}

// Generators number their classes in the order of making, which differs from run to run.
Digest digest_without_name(const ClassShape& shape) {
  std::string_view name = shape.name();
  const auto* start = reinterpret_cast<const uint8_t*>(name.data());
  return combine(digest_of(std::span(shape.bytes.begin(), start - sizeof(uint16_t))),
                 digest_of(std::span(start + name.size(), shape.bytes.end())));
}

Result<void> index_methods(Thread& thread, Class& cls) {
  size_t size = std::bit_ceil(cls.methods.size() * 3 / 2 + 1);
  std::span index = BROMO_TRY(allocate_metadata<MethodSlot>(thread, *cls.storage, size));
  cls.method_index = index.data();
  cls.method_index_mask = static_cast<uint32_t>(size - 1);
  uint16_t position = 0;
  for (const MethodShape& method : cls.shape->methods) {
    uint32_t slot = method.hash;
    while (index[slot & cls.method_index_mask].position != 0) slot++;
    index[slot & cls.method_index_mask] = {++position, MethodSlot::tag_of(method.hash)};
  }
  return {};
}

}  // namespace

Result<Class*> new_class(Thread& thread, ClassStorage& storage, uint32_t vtable_capacity) {
  size_t size = sizeof(Class) + vtable_capacity * sizeof(Low<Method>);
  void* memory = storage.allocate(size, header::kClassAlignment);
  if (memory == nullptr) return raise_out_of_memory(thread, Exhausted::kMetaspace);
  auto* cls = new (memory) Class;
  cls->storage = &storage;
  cls->loader = &storage.loader();
  return cls;
}

void set_name(Class& cls, std::string_view name) {
  cls.name = name;
  cls.hash = class_name_hash(name);
}

Result<void> copy_name(Thread& thread, Class& cls, std::string_view name) {
  std::span<char> copy = BROMO_TRY(allocate_metadata<char>(thread, *cls.storage, name.size()));
  std::ranges::copy(name, copy.begin());
  set_name(cls, {copy.data(), copy.size()});
  return {};
}

void set_fingerprint(Class& cls) {
  Digest fingerprint = cls.is_hidden ? digest_without_name(*cls.shape) : cls.shape->digest;
  if (cls.super != nullptr) fingerprint = combine(fingerprint, cls.super->fingerprint);
  for (const Class* interface : cls.interfaces) {
    fingerprint = combine(fingerprint, interface->fingerprint);
  }
  cls.fingerprint = fingerprint;
}

Result<void> create_methods(Thread& thread, Class& cls) {
  const RelativeSpan<MethodShape>& shapes = cls.shape->methods;
  cls.methods = BROMO_TRY(allocate_metadata<Method>(thread, *cls.storage, shapes.size()));
  for (size_t i = 0; i < shapes.size(); i++) {
    auto* method = new (&cls.methods[i]) Method(cls, shapes[i]);
    method->entry.store(stubs.prepare_entry, std::memory_order_relaxed);
  }
  return index_methods(thread, cls);
}

void classify_instances(Class& cls) {
  cls.kind = object_kind(cls);
  cls.has_finalizer = has_finalizer(cls);
  cls.is_quick_to_allocate = !cls.flags.has(AccessFlags::kAbstract | AccessFlags::kInterface) &&
                             !cls.has_finalizer && cls.kind != ObjectKind::kMirror;
}

}  // namespace bromo
