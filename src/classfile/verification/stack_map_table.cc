#include "classfile/verification/stack_map_table.h"

#include <algorithm>

#include "classfile/byte_reader.h"
#include "classfile/opcodes.h"
#include "classfile/versions.h"

namespace bromo::verification {
namespace {

// The first `frame_type` of each kind of entry.
constexpr uint8_t kSameLocals = 64, kReserved = 128, kSameLocalsExtended = 247, kChop = 248;
constexpr uint8_t kSameExtended = 251, kAppend = 252, kFull = 255;

// The tags of `verification_type_info`. The last two have an operand.
constexpr uint8_t kObjectTag = 7, kUninitializedTag = 8;
constexpr Type kTypesByTag[] = {Type::kTop,
                                Type::kInt,
                                Type::kFloat,
                                Type::kDouble,
                                Type::kLong,
                                Type::kNull,
                                Type::kUninitializedThis};

struct Item {
  uint8_t tag;
  uint16_t operand;
};

Item read_item(ByteReader& reader) {
  uint8_t tag = reader.u1();
  return {tag, tag == kObjectTag || tag == kUninitializedTag ? reader.u2() : uint16_t{0}};
}

// Steps through the entries. The items of each are for the caller to read, locals first.
class EntryReader : public ByteReader {
 public:
  using ByteReader::ByteReader;

  void start_entry() {
    frame_type_ = u1();
    next_offset_ += 1 + (frame_type_ < kReserved ? frame_type_ % kSameLocals : u2());
  }
  uint8_t frame_type() const { return frame_type_; }
  uint32_t offset() const { return next_offset_ - 1; }
  bool is_reserved() const { return frame_type_ >= kReserved && frame_type_ < kSameLocalsExtended; }
  int chopped() const {
    return frame_type_ >= kChop && frame_type_ < kSameExtended ? kSameExtended - frame_type_ : 0;
  }
  int read_local_count() {
    if (frame_type_ == kFull) return u2();
    return frame_type_ >= kAppend ? frame_type_ - kSameExtended : 0;
  }
  int read_stack_count() {
    if (frame_type_ == kFull) return u2();
    return frame_type_ >= kSameLocals && frame_type_ <= kSameLocalsExtended ? 1 : 0;
  }

 private:
  uint8_t frame_type_ = 0;
  uint32_t next_offset_ = 0;
};

class TableDecoder {
 public:
  TableDecoder(MethodContext& context, std::span<const uint8_t> info)
      : context_(context), reader_(info) {}

  std::span<const StackMapFrame> decode(const Frame& on_entry) {
    std::span<StackMapFrame> frames = context_.arena.array<StackMapFrame>(reader_.u2());
    std::span<const Type> locals = context_.arena.copy(on_entry.locals);
    for (StackMapFrame& each : frames) {
      each = read_frame(locals);
      locals = each.frame.locals;
      if (context_.has_failed() || !context_.check_memory()) return {};
    }
    if (!reader_.is_exactly_done()) malformed("wrong attribute size");
    return frames;
  }

 private:
  [[gnu::cold]] void malformed(std::string_view problem) {
    if (reader_.is_overrun()) problem = "access beyond the end of attribute";
    context_.reject_format(fmt::format("StackMapTable format error: {}", problem));
  }

  // A table that is well formed but does not fit the code is what a tool leaves that rewrites the
  // code alone. Version 50 survives that.
  [[gnu::cold]] void stale(std::string_view problem) {
    if (context_.shape.major_version == kVersionJava6 && !reader_.is_overrun()) {
      context_.reject(problem);
    } else {
      malformed(problem);
    }
  }

  StackMapFrame read_frame(std::span<const Type> locals) {
    reader_.start_entry();
    if (reader_.is_reserved()) malformed("reserved frame type");
    if (reader_.frame_type() == kFull) locals = {};
    locals = chop(locals, reader_.chopped());
    locals = append(locals, reader_.read_local_count(), context_.method.max_locals);
    std::span<const Type> stack = append({}, reader_.read_stack_count(), context_.method.max_stack);
    if (reader_.is_overrun()) malformed("");

    Bci bci{reader_.offset()};
    if (!context_.starts_instruction(bci)) {
      context_.reject(
          Problem{"StackMapTable error: bad offset", "Invalid stackmap specification."});
    }
    return {bci, {locals, stack, std::ranges::count(locals, Type::kUninitializedThis) != 0}};
  }

  std::span<const Type> chop(std::span<const Type> locals, int count) {
    for (; count > 0 && !locals.empty(); count--) {
      locals = locals.first(locals.size() - (locals.back().is_high_half() ? 2 : 1));
    }
    if (count > 0) stale("bad type array size");
    return locals;
  }

  std::span<const Type> append(std::span<const Type> kept, int count, size_t limit) {
    if (count == 0) return kept;
    std::span<Type> slots = context_.arena.uninitialized_array<Type>(kept.size() + 2 * count);
    size_t size = std::ranges::copy(kept, slots.begin()).out - slots.begin();
    for (; count > 0; count--) {
      Type type = slots[size++] = type_of(read_item(reader_));
      if (type.takes_two_slots()) slots[size++] = type.high_half();
    }
    slots = slots.first(size);
    if (!std::ranges::all_of(slots.subspan(kept.size()),
                             [&](Type each) { return has_origin(each); })) {
      stale("bad offset for Uninitialized");
    }
    if (size > limit) stale("bad type array size");
    return slots;
  }

  bool has_origin(Type type) const {
    if (type.kind() != Type::kUninitialized) return true;
    return context_.starts_instruction(Bci{type.number()}) &&
           context_.method.code[type.number()] == to_number(Op::kNew);
  }

  Type type_of(Item item) {
    if (item.tag < std::size(kTypesByTag)) return kTypesByTag[item.tag];
    if (item.tag == kUninitializedTag) return {Type::kUninitialized, item.operand};
    CpIndex index{item.operand};
    if (item.tag == kObjectTag && context_.shape.tag_at(index) == CpTag::kClass) {
      return context_.types.of_class(index);
    }
    malformed(item.tag == kObjectTag ? "bad class index" : "bad verification type");
    return Type::kTop;
  }

  MethodContext& context_;
  EntryReader reader_;
};

std::string_view entry_name(uint8_t frame_type) {
  if (frame_type < kSameLocals) return "same_frame";
  if (frame_type < kReserved) return "same_locals_1_stack_item_frame";
  if (frame_type == kSameLocalsExtended) return "same_locals_1_stack_item_extended";
  if (frame_type < kSameExtended) return "chop_frame";
  if (frame_type == kSameExtended) return "same_frame_extended";
  return frame_type < kFull ? "append_frame" : "full_frame";
}

std::string describe_item(Item item) {
  static constexpr char kNames[][18] = {"Top",  "Integer",          "Float", "Double", "Long",
                                        "Null", "UninitializedThis"};
  if (item.tag < std::size(kNames)) return kNames[item.tag];
  if (item.tag == kObjectTag) return fmt::format("Object[#{}]", item.operand);
  if (item.tag == kUninitializedTag) return fmt::format("Uninitialized[#{}]", item.operand);
  return fmt::format("BAD:{}", item.tag);
}

// With a comma in front, unless there is nothing to show.
std::string describe_items(EntryReader& reader, int count) {
  std::string items;
  for (; count > 0 && !reader.is_overrun(); count--) {
    items += (items.empty() ? "" : ",") + describe_item(read_item(reader));
  }
  if (reader.frame_type() == kFull) return ",{" + items + "}";
  return items.empty() ? items : "," + items;
}

}  // namespace

std::span<const StackMapFrame> read_stack_map_table(MethodContext& context, const Frame& on_entry) {
  auto info = context.shape.find_attribute(context.method.code_attributes, "StackMapTable");
  if (!info || info->empty()) return {};
  return TableDecoder(context, *info).decode(on_entry);
}

std::string describe_stack_map_table(const ClassShape& shape, const MethodShape& method) {
  auto info = shape.find_attribute(method.code_attributes, "StackMapTable");
  if (!info) return {};
  EntryReader reader(*info);
  std::string text;
  for (int count = reader.u2(); count > 0; count--) {
    reader.start_entry();
    if (reader.is_overrun() || reader.is_reserved()) break;
    text += fmt::format("    {}(@{}", entry_name(reader.frame_type()), reader.offset());
    if (reader.chopped() != 0) text += fmt::format(",{}", reader.chopped());
    text += describe_items(reader, reader.read_local_count());
    text += describe_items(reader, reader.read_stack_count());
    text += ")\n";
  }
  return text;
}

}  // namespace bromo::verification
