// Writes a class `T` with one method, whose bytecode a test spells out byte by byte.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/opcodes.h"
#include "classfile/shape.h"
#include "classfile/versions.h"

namespace bromo {

// One or two bytes of a class file. A constant-pool index takes two.
struct Piece {
  Piece(Op op) : value(to_number(op)) {}
  Piece(int byte) : value(static_cast<uint8_t>(byte)) {}
  Piece(CpIndex index) : value(to_number(index)), is_wide(true) {}

  uint16_t value;
  bool is_wide = false;
};
inline Piece u2(int value) { return static_cast<CpIndex>(value); }

struct TestMethod {
  std::string name = "m";
  std::string descriptor = "()V";
  uint16_t flags = AccessFlags::kStatic;
  int max_stack = 4, max_locals = 4;
  std::vector<Piece> code = {Op::kReturn};
  std::vector<ExceptionHandler> handlers;
  std::vector<Piece> stack_map;  // The attribute's `info`, if there is one.
  std::vector<Piece> variables;  // Likewise, of the LocalVariableTable.
};

class TestClass {
 public:
  CpIndex utf8(std::string_view text) {
    std::vector<Piece> entry{u2(text.size())};
    entry.insert(entry.end(), text.begin(), text.end());
    return add(CpTag::kUtf8, entry);
  }
  CpIndex type(std::string_view name) { return add(CpTag::kClass, {utf8(name)}); }
  CpIndex member(std::string_view owner, std::string_view name, std::string_view descriptor) {
    return add(descriptor[0] == '(' ? CpTag::kMethodref : CpTag::kFieldref,
               {type(owner), add(CpTag::kNameAndType, {utf8(name), utf8(descriptor)})});
  }

  std::vector<uint8_t> write(const TestMethod& method) {
    Bytes body;
    body.put({u2(AccessFlags::kSuper), type("T"), type(super_name), u2(0), u2(0), u2(1)});
    body.put({u2(method.flags), utf8(method.name), utf8(method.descriptor), u2(1), utf8("Code")});
    body.put_sized(code_attribute(method));
    body.put({u2(0)});

    Bytes file;
    file.put({u2(0xcafe), u2(0xbabe), u2(0), u2(version), u2(constant_count_)});
    file.insert(file.end(), constants_.begin(), constants_.end());
    file.insert(file.end(), body.begin(), body.end());
    return file;
  }

  uint16_t version = kVersionJava17;
  std::string super_name = "java/lang/Object";

 private:
  struct Bytes : std::vector<uint8_t> {
    Bytes() = default;
    explicit Bytes(const std::vector<Piece>& pieces) { put(pieces); }

    void put(const std::vector<Piece>& pieces) {
      for (Piece piece : pieces) {
        if (piece.is_wide) push_back(piece.value >> 8);
        push_back(piece.value & 0xff);
      }
    }
    void put_sized(const Bytes& bytes) {
      put({u2(bytes.size() >> 16), u2(bytes.size())});
      insert(end(), bytes.begin(), bytes.end());
    }
  };

  CpIndex add(CpTag tag, const std::vector<Piece>& entry) {
    constants_.push_back(to_number(tag));
    constants_.put(entry);
    return CpIndex{constant_count_++};
  }

  Bytes code_attribute(const TestMethod& method) {
    Bytes info({u2(method.max_stack), u2(method.max_locals)});
    info.put_sized(Bytes(method.code));
    info.put({u2(method.handlers.size())});
    for (const ExceptionHandler& each : method.handlers) {
      for (Bci bci : {each.start, each.end, each.handler}) info.put({u2(to_number(bci))});
      info.put({each.catch_type});
    }
    info.put({u2(!method.stack_map.empty() + !method.variables.empty())});
    auto put_attribute = [&](std::string_view name, const std::vector<Piece>& pieces) {
      if (pieces.empty()) return;
      info.put({utf8(name)});
      info.put_sized(Bytes(pieces));
    };
    put_attribute("StackMapTable", method.stack_map);
    put_attribute("LocalVariableTable", method.variables);
    return info;
  }

  Bytes constants_;
  uint16_t constant_count_ = 1;
};

}  // namespace bromo
