// Saves a graph of the JDK's objects, and makes a copy of it in a later run.
//
// Objects keep their identity hashes, so hash tables stay valid. A Class or an enum constant is
// saved by name, and stands for that run's own.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cache/record_bytes.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo::cache {

// Objects are numbered from 1 in the order in which they are found, and 0 is null.
using ObjectId = uint32_t;

// No safepoint may come during its life.
class ObjectWriter {
 public:
  // The fields that `is_left_out` accepts are saved as zero, and so are the VM's injected ones.
  explicit ObjectWriter(bool (*is_left_out)(const Field&)) : is_left_out_(is_left_out) {}

  // Adds all that the object reaches.
  ObjectId add(Object* root);
  // The classes of the objects so far, in the order in which they were found.
  size_t class_count() const { return classes_.size(); }
  // An object that cannot be saved, such as a thread or a lambda. Null if there is none.
  Object* obstacle() const { return obstacle_; }

  void write_to(RecordWriter& writer);

 private:
  ObjectId id_of(Object* object);
  uint32_t index_of(Class& cls);
  void save(Object* object);
  void save_contents(Object* object);

  bool (*is_left_out_)(const Field&);
  std::vector<Object*> objects_;
  size_t saved_count_ = 0;
  std::unordered_map<Object*, ObjectId> ids_;
  std::vector<Class*> classes_;
  std::unordered_map<Class*, uint32_t> class_indices_;
  Object* obstacle_ = nullptr;
  RecordWriter entries_, contents_;
};

// A reference to an enum constant. It stays null until the enum is initialised, since start-up may
// not have come far enough for that.
struct ConstantUse {
  ObjectId holder;
  uint32_t offset;
  Class* cls;
  uint32_t field_offset;
  int32_t hash;
};

struct RestoredObjects {
  Handle<Array> objects;        // By ObjectId.
  std::vector<Class*> classes;  // Linked, but for the caller to initialise.
  std::vector<ConstantUse> constant_uses;
};
Result<RestoredObjects> read_objects(Thread& thread, RecordReader& reader);
// Fills in and removes the uses whose enums have been initialised.
void link_constants(Array* objects, std::vector<ConstantUse>& uses);

}  // namespace bromo::cache
