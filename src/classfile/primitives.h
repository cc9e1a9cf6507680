// What the language says of the primitive types: their boxes, and which widen to which.
#pragma once

#include <string_view>

#include "classfile/types.h"

namespace bromo {

inline constexpr BasicType kPrimitiveTypes[] = {
    BasicType::kBoolean, BasicType::kChar,  BasicType::kFloat, BasicType::kDouble,
    BasicType::kByte,    BasicType::kShort, BasicType::kInt,   BasicType::kLong};

// JLS 5.1.7.
constexpr std::string_view box_class_name(BasicType type) {
  constexpr std::string_view kNames[] = {
      "java/lang/Boolean", "java/lang/Character", "java/lang/Float",   "java/lang/Double",
      "java/lang/Byte",    "java/lang/Short",     "java/lang/Integer", "java/lang/Long"};
  return kNames[static_cast<int>(type) - static_cast<int>(BasicType::kBoolean)];
}

// JVMS 2.11.1: the type as the operand stack holds it.
constexpr BasicType computational_type(BasicType type) {
  bool is_narrow = type == BasicType::kBoolean || type == BasicType::kChar ||
                   type == BasicType::kByte || type == BasicType::kShort;
  return is_narrow ? BasicType::kInt : type;
}

// JLS 5.1.2. No type widens to itself.
constexpr bool widens(BasicType from, BasicType to) {
  constexpr BasicType kByWidth[] = {BasicType::kByte, BasicType::kShort, BasicType::kInt,
                                    BasicType::kLong, BasicType::kFloat, BasicType::kDouble};
  BasicType start = from == BasicType::kChar ? BasicType::kShort : from;
  bool is_wider = false;
  for (BasicType type : kByWidth) {
    if (type == to) return is_wider;
    is_wider = is_wider || type == start;
  }
  return false;
}

}  // namespace bromo
