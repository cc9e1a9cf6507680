// One definition of a class by one loader. It lives in low memory, in its ClassStorage, and
// generated code reads its fields by offset.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/low_memory.h"
#include "classfile/shape.h"
#include "model/field.h"
#include "model/method.h"
#include "model/object.h"
#include "model/resolved_entry.h"

namespace bromo {

class ClassStorage;
class Loader;
class Thread;
struct Module;
struct Package;

// What the collector must know to size and trace an instance.
enum class ObjectKind : uint8_t {
  kPlain,
  kMirror,
  kClassLoader,
  kSoftReference,
  kWeakReference,
  kFinalReference,
  kPhantomReference,
  kReferenceArray,
  kPrimitiveArray,
  kNone,  // A primitive type or void, which has no instances.
};

// JVMS 5.3 to 5.5. Arrays and primitive types are born initialised.
enum class ClassState : uint8_t { kLoaded, kLinked, kInitializing, kErroneous, kInitialized };

// A slot in a class's hash table of supertypes.
struct SuperEntry {
  Low<Class> super;          // Null for a free slot.
  Low<Low<Method>> methods;  // Of an interface: the selected methods, by Method::table_index.
};

// A slot in a class's hash table of its own methods. The tag spares most searches a cache miss on
// another method's shape.
struct MethodSlot {
  static uint16_t tag_of(uint32_t hash) { return hash >> 16; }

  uint16_t position;  // In Class::methods, plus one. Zero for a free slot.
  uint16_t tag;
};

// What identifies a member within a class.
struct MemberKey {
  MemberKey(std::string_view member_name, std::string_view member_descriptor)
      : name(member_name), descriptor(member_descriptor), hash(member_hash(name, descriptor)) {}
  explicit MemberKey(const MemberShape& member)
      : name(member.name.view()), descriptor(member.descriptor.view()), hash(member.hash) {}

  bool matches(const MemberShape& member) const {
    return member.hash == hash && member.name.view() == name &&
           member.descriptor.view() == descriptor;
  }

  std::string_view name, descriptor;
  uint32_t hash;
};

inline uint32_t class_name_hash(std::string_view name) { return member_hash(name, {}); }

struct Class {
  static constexpr int kDisplaySize = 8;
  // The `display_index` of interfaces, arrays of them, and classes too deep for the display.
  static constexpr uint8_t kNotInDisplay = kDisplaySize;
  static constexpr uint16_t kUnreserved = 0;

  bool is_array() const { return component != nullptr; }
  bool is_primitive() const { return kind == ObjectKind::kNone; }
  bool is_interface() const { return flags.is_interface(); }
  bool is_initialized() const {
    return state.load(std::memory_order_acquire) == ClassState::kInitialized;
  }
  bool is_linked() const { return state.load(std::memory_order_acquire) >= ClassState::kLinked; }

  // JVMS 6.5, checkcast.
  bool is_subtype_of(const Class& other) const {
    if (other.display_index != kNotInDisplay) return display[other.display_index] == &other;
    return find_super(other) != nullptr;
  }
  const SuperEntry* find_super(const Class& other) const {
    for (uint32_t slot = other.hash;; slot++) {
      const SuperEntry& entry = super_table[slot & super_mask];
      if (entry.super == &other) return &entry;
      if (entry.super == nullptr) return nullptr;
    }
  }

  // See model/versions.h.
  bool is_version() const { return version_of != nullptr; }
  Class& original() { return is_version() ? *version_of : *this; }

  Mirror* mirror() const { return static_cast<Mirror*>(*mirror_slot); }
  // The virtual methods follow the class in memory, by Method::table_index. An interface has just
  // those that it declares.
  Low<Method>* vtable() { return reinterpret_cast<Low<Method>*>(this + 1); }

  // Members that this class itself declares. Null if there is none.
  Method* find_method(std::string_view method_name, std::string_view descriptor) const;
  Method* find_method(const MemberKey& key) const;
  Field* find_field(std::string_view field_name, std::string_view descriptor) const;
  Field* find_field(const MemberKey& key) const;
  Field* find_field(std::string_view field_name) const;  // Finds injected fields too.

  // What is left of an array class without its dimensions. Of any other class, itself.
  const Class& element() const;
  Class& element();

  std::string external_name() const;  // As Class.getName.
  std::string source_name() const;    // As Class.getTypeName.
  std::string descriptor() const;

  ObjectKind kind = ObjectKind::kPlain;
  // Of a primitive type, itself. Of an array, its elements' type. Otherwise kReference.
  BasicType basic_type = BasicType::kReference;
  uint8_t display_index = kNotInDisplay;
  std::atomic<ClassState> state = ClassState::kLoaded;
  uint32_t instance_size = 0;  // In bytes, aligned.
  // Where instances hold references: bit i stands for offset 4 * i, and `far_references` lists the
  // offsets beyond those. Reference.referent and Reference.discovered are left out.
  uint64_t reference_bits = 0;
  std::array<Low<Class>, kDisplaySize> display{};  // Superclasses by depth, itself included.
  // Every supertype that is not in the display, itself included: open addressing with linear
  // probing from `hash`, and always a free slot.
  Low<SuperEntry> super_table;
  uint32_t super_mask = 0;
  uint32_t hash = 0;  // Of the name.
  Low<Object*> mirror_slot;

  std::span<const uint32_t> far_references;
  Low<Class> super;
  Low<Class> component;
  Low<Class> array_class;  // Made on demand.
  // One entry per constant, then one per `invokedynamic` instruction. Allocated by linking.
  Low<ResolvedEntry> resolved;
  std::atomic<Thread*> initializing_thread = nullptr;
  Low<Class> first_subclass, next_sibling;  // Only linked classes, and no interface or array.
  uint32_t vtable_length = 0;
  AccessFlags flags;                           // Those of the class file, not of InnerClasses.
  std::atomic<uint16_t> cached_modifiers = 0;  // See objects/class_modifiers.h.
  bool is_hidden = false;
  bool is_trusted = false;  // Defined by the JDK, so its VM annotations count.
  bool has_finalizer = false;
  // Instantiable and without a finaliser, so that generated code may allocate it inline.
  bool is_quick_to_allocate = false;
  bool needs_verification = false;
  bool owns_shape = false;         // Otherwise the shape is mapped from the cache.
  bool was_found_by_vm = false;    // Defined on behalf of its loader: see loaders/shortcut.h.
  bool is_magic_accessor = false;  // Generated by reflection, and exempt from access checks.
  uint32_t fields_end = 0;         // Where the instance fields of a subclass may start.
  Low<Class> nest_host;            // Null until nest_host_of has been asked.
  Low<Class> declaring_class;      // Null until reflection has asked. Itself, if there is none.
  Low<Class> older_in_storage;
  Low<Class> version_of, latest;
  Low<MethodSlot> method_index;  // A hash table with linear probing.
  uint32_t method_index_mask = 0;
  // See threads/lock_reservation.h.
  std::atomic<uint16_t> lock_reservation = kUnreserved;  // Or a Thread::reservation_token.
  std::atomic<uint16_t> lock_samples = 0;

  std::string_view name;  // Internal form: "java/lang/String", "[I", "int". Hidden: "a/B+0x...".
  // Of the class's bytes, but for a hidden class's name, and of its supertypes' fingerprints. It
  // says "same content", never "same class".
  Digest fingerprint;
  uint64_t identity = 0;              // See loading/identities.h. Zero for none.
  const ClassShape* shape = nullptr;  // Null for arrays and primitive types.
  std::span<Low<Class>> interfaces;   // The direct ones.
  std::span<Method> methods;          // In the shape's order.
  std::span<Field> fields;            // In the shape's order, then the injected ones.
  ClassStorage* storage = nullptr;
  Loader* loader = nullptr;
  Package* package = nullptr;
};

}  // namespace bromo
