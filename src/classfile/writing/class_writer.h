// Writes the small class files that the VM generates for itself (JVMS 4.1).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "classfile/shape.h"

namespace bromo {

class CodeWriter;

// Bytes in class file order.
class ByteWriter {
 public:
  void u1(size_t value) { bytes_ += static_cast<char>(value); }
  void u2(size_t value);
  void u4(size_t value);
  void index(CpIndex value) { u2(to_number(value)); }
  void append(std::string_view bytes) { bytes_ += bytes; }
  void patch_u2(size_t position, size_t value);

  size_t size() const { return bytes_.size(); }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

// A final, synthetic class.
class ClassWriter {
 public:
  explicit ClassWriter(std::string name, std::string_view super_name = "java/lang/Object")
      : name_(std::move(name)), super_name_(super_name) {}

  const std::string& name() const { return name_; }

  // Each adds a constant, unless it is there already.
  CpIndex utf8(std::string_view text);
  CpIndex string(std::string_view text);
  CpIndex class_named(std::string_view name);
  CpIndex int_number(int32_t value);
  CpIndex long_number(uint64_t bits);
  CpIndex member(CpTag tag, std::string_view holder, std::string_view name,
                 std::string_view descriptor);

  void add_interface(std::string_view name);
  void add_field(uint16_t flags, std::string_view name, std::string_view descriptor);
  void add_method(uint16_t flags, std::string_view name, std::string_view descriptor,
                  const CodeWriter& code);
  void add_native_method(std::string_view name, std::string_view descriptor);  // A public one.

  std::vector<uint8_t> finish();

 private:
  // A count and that many items.
  struct Table {
    ByteWriter& add() {
      count++;
      return items;
    }
    void write_to(ByteWriter& out) const;

    size_t count = 0;
    ByteWriter items;
  };

  CpIndex add_constant(const ByteWriter& entry);
  CpIndex add_constant(CpTag tag, std::initializer_list<CpIndex> parts);
  void begin_member(ByteWriter& out, uint16_t flags, std::string_view name,
                    std::string_view descriptor);

  std::string name_, super_name_;
  std::unordered_map<std::string, CpIndex> constant_indices_;
  Table constants_{.count = 1};  // There is no entry 0.
  Table interfaces_, fields_, methods_;
};

}  // namespace bromo
