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
struct Profile;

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
  // `thread` is the caller. If it is safe, it runs only within these functions.
  explicit Facts(Thread& thread);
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
  // With what earlier runs counted. Only a hint, so it is no fact. Null if there is none.
  Profile* profile_of(Method& method);

  // Objects. Each is empty unless the answer will never change, or the code can be told if it does.
  std::optional<KnownValue> constant_field(Object** object, const Field& field);
  std::optional<KnownValue> constant_element(Object** array, BasicType type, int64_t index);
  std::optional<int32_t> length_of(Object** array);
  Class* mirrored_by(Object** mirror);
  Method* target_of_member_name(Object** member_name);
  Method* entry_of_method_handle(Object** handle);

  // Asks the question of a fact from another run. Nothing if it has no answer now.
  std::optional<Fact::Answer> ask_again(const Fact& question);

  std::span<const Fact> recorded() const { return recorded_; }
  // The slots of global_roots() that were made for object constants. The caller must remove them
  // when the code is freed.
  std::vector<Object**> take_roots();

 private:
  // What follows from the way to an object.
  struct Reach {
    int stable_dimensions = 0;  // How many levels of an array hold @Stable elements.
    bool is_private = false;    // The program may have read or computed what it holds.
  };
  struct KnownObject {
    Object** root;
    Reach reach;
  };

  void record(const Fact& fact);
  std::optional<KnownValue> record_value(Fact fact, std::optional<KnownValue> value);
  bool link_quietly(Method& from, Op op, CpIndex index);
  Field* field_at(Method& from, Op op, CpIndex index);
  std::optional<LinkedCall> callee_at(Method& from, Op op, uint32_t entry);
  std::optional<LinkedCall> find_callee(Method& from, Op op, uint32_t entry);
  bool ask(const Fact& question);
  Reach reach_of(Object** object) const;
  // These need the thread running. `root` is a slot that holds the object, if there is one.
  KnownValue know(Object* object, Object** root, Reach reach);
  std::optional<KnownValue> read(Object* object, size_t offset, BasicType type, Reach reach);

  Thread& thread_;
  const bool is_saved_;        // The code goes to the cache.
  bool is_replaying_ = false;  // What follows from a class's bytes was checked in the earlier run.
  std::vector<Fact> recorded_;
  std::vector<KnownObject> objects_;
  std::vector<Object**> own_roots_;
  std::vector<Object**> pins_;
};

}  // namespace bromo
