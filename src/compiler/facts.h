// The one way in which the compiler learns about the running VM. Each answer that the code may rely
// on is recorded as a Fact. What follows from a class's bytes and supertypes alone (flags, offsets,
// subtyping, dispatch tables) the compiler reads for itself.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "classfile/instruction.h"
#include "code/fact.h"

namespace bromo {

class Thread;
struct Field;

struct KnownValue {
  bool is_default() const { return bits == 0 && root == nullptr; }

  BasicType type;
  int64_t bits = 0;         // Of a primitive.
  Object** root = nullptr;  // Of an object. It is the same slot whenever the object is the same.
  Class* cls = nullptr;
};

struct LinkedCall {
  Method* method;
  Class* named = nullptr;  // The class that the instruction names. Null at a call site.
  std::optional<KnownValue> appendix;
};

class Facts {
 public:
  // `thread` is the caller. It is safe, and runs only within these functions.
  explicit Facts(Thread& thread) : thread_(thread) {}
  ~Facts();
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;

  // Operands. Each is empty unless it is linked, or can be without the program noticing.
  Class* class_at(Method& from, CpIndex index);
  Field* field_of(Method& from, Instruction access);
  std::optional<LinkedCall> callee_of(Method& from, Instruction invoke);
  std::optional<KnownValue> constant_at(Method& from, CpIndex index);

  // Classes. These give null rather than load or make one.
  Class* find_class(const Class& from, std::string_view descriptor);
  Class* array_of(Class& component);
  Class* array_of(BasicType primitive);
  KnownValue mirror_of(Class& cls);
  // The class in a profile's cell, if any. It is not unloaded while these facts exist.
  Class* profiled_class(uint32_t& cell);
  bool is_initialized(Class& cls);
  bool is_being_initialized(const Class& cls);

  // Methods.
  bool assume_not_overridden(Method& method);
  // Whether calls run the method's bytecode, which has been verified.
  bool has_usable_bytecode(const Method& method);
  void note_inlined(Method& method);

  // Objects. Each is empty unless the answer will never change, or the code can be told if it does.
  std::optional<KnownValue> constant_field(Object** object, const Field& field);
  std::optional<KnownValue> constant_element(Object** array, BasicType type, int64_t index);
  int32_t length_of(Object** array);
  Class* mirrored_by(Object** mirror);
  Method* target_of_member_name(Object** member_name);
  Method* entry_of_method_handle(Object** handle);

  std::span<const Fact> recorded() const { return recorded_; }
  // The slots of global_roots() that were made for object constants. The caller must remove them
  // when the code is freed.
  std::vector<Object**> take_roots();

 private:
  struct KnownObject {
    Object** root;
    int stable_dimensions;  // How many levels of an array hold @Stable elements.
  };

  void record(const Fact& fact);
  bool link_quietly(Method& from, Op op, CpIndex index);
  // These need the thread running. `root` is a slot that holds the object, if there is one.
  KnownValue know(Object* object, Object** root = nullptr, int stable_dimensions = 0);
  KnownValue read(Object* object, size_t offset, BasicType type, int stable_dimensions);

  Thread& thread_;
  std::vector<Fact> recorded_;
  std::vector<KnownObject> objects_;
  std::vector<Object**> own_roots_;
  std::vector<Object**> pins_;
};

// Whether an instance field keeps the value that its constructor gave it, even under reflection.
bool is_truly_final(const Field& field);

}  // namespace bromo
