// Finds where the parts of a class file lie. This is all the reading that a trusted class gets, so
// it checks only what building a shape depends on.
#pragma once

#include <cstdint>
#include <span>

#include "classfile/byte_reader.h"
#include "classfile/parsing/parse_errors.h"
#include "classfile/shape.h"

namespace bromo {

// The parts of a Code attribute (JVMS 4.7.3). All are empty for a method that has none.
struct CodeOutline {
  static constexpr size_t kHandlerSize = 8;

  size_t handler_count() const { return handler_table.size() / kHandlerSize; }
  ExceptionHandler handler(size_t index) const {
    const uint8_t* entry = &handler_table[index * kHandlerSize];
    return {Bci{read_u2(entry)}, Bci{read_u2(entry + 2)}, Bci{read_u2(entry + 4)},
            read_index(entry + 6)};
  }

  uint16_t max_stack = 0, max_locals = 0;
  std::span<const uint8_t> bytecode, handler_table;
  Attributes attributes;
};

// What a shape takes from the attribute table of a class, field or method.
struct AttributesOutline {
  Attributes table;
  std::span<const uint8_t> code, annotations, constant_value, bootstrap_methods;
  bool is_synthetic = false;
};

struct MemberOutline {
  AccessFlags flags;
  CpIndex name, descriptor;
  AttributesOutline attributes;
};

// Fills in the offset of each constant-pool entry's tag from `base`.
bool outline_constant_pool(ByteReader& reader, const uint8_t* base, uint16_t major_version,
                           std::span<uint32_t> offsets, ParseErrors& errors);

// Reads a range of `shape.bytes`, for a shape that has only its constant pool yet.
class OutlineReader : public ByteReader {
 public:
  OutlineReader(const ClassShape& shape, std::span<const uint8_t> range)
      : ByteReader(range), shape_(shape) {}

  MemberOutline member();
  AttributesOutline attributes();
  CodeOutline code();

  // Whether some name or descriptor was not a Utf8 constant.
  bool has_bad_name() const { return has_bad_name_; }

 private:
  bool is_text(CpIndex index);
  Attributes table_here() const { return {static_cast<int32_t>(position() - shape_.bytes.data())}; }

  const ClassShape& shape_;
  bool has_bad_name_ = false;
};

}  // namespace bromo
