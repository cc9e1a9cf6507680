// Names that mean the same in another run, for the things whose addresses compiled code holds. A
// record lists its classes and methods first, and then refers to them by number, 0 being null.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cache/record_bytes.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo::cache {

class SymbolWriter {
 public:
  uint32_t number_of(const Class* cls);
  uint32_t number_of(const Method* method);
  // False if something was asked for that has no lasting name.
  bool is_complete() const { return is_complete_; }
  void write(RecordWriter& out) const;
  // Saves the names of the boot loader's classes, so that a reader can load them.
  void save_boot_names() const;

 private:
  std::vector<const Class*> classes_;
  std::vector<const Method*> methods_;
  std::unordered_map<const void*, uint32_t> numbers_;
  bool is_complete_ = true;
};

class SymbolReader {
 public:
  // Finds everything in this run, and keeps it alive by handles. False if it is not all there.
  bool read(Thread& thread, RecordReader& in);
  // The identity of the class that was not there, if that was the reason.
  uint64_t missing_class() const { return missing_class_; }

  Class* class_at(uint32_t number) const { return classes_[number]; }
  Method* method_at(uint32_t number) const { return methods_[number]; }

 private:
  Class* read_class(Thread& thread, RecordReader& in);
  Method* read_method(Thread& thread, RecordReader& in) const;

  std::vector<Class*> classes_{nullptr};
  std::vector<Method*> methods_{nullptr};
  uint64_t missing_class_ = 0;
};

// A key for records about one member, by its index in Class::methods or Class::fields.
Digest member_key(const Class& holder, size_t index);
// False for a method that no class declares, or whose class has no identity.
bool has_lasting_name(const Method& method);
size_t index_of(const Method& method);

}  // namespace bromo::cache
