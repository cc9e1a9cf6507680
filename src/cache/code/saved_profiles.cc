// A record has the traps, the header's numbers, and then each instruction's cells in order. A cell
// that holds a class becomes that class's identity.
#include "cache/code/saved_profiles.h"

#include <algorithm>
#include <atomic>

#include "cache/code/symbols.h"
#include "cache/store.h"
#include "classfile/instruction.h"
#include "loading/identities.h"
#include "model/method_data.h"
#include "model/receiver_counts.h"

namespace bromo::cache {
namespace {

// Each run adds to the saved counts, and they must not wrap around.
constexpr uint64_t kLargestCount = 1 << 30;

Digest key_of(const Method& method) { return member_key(*method.holder, index_of(method)); }

bool sees_classes(Instruction instruction) {
  Op op = instruction.op();
  return op == Op::kInvokevirtual || op == Op::kInvokeinterface || op == Op::kCheckcast ||
         op == Op::kInstanceof;
}

void write_receiver_counts(RecordWriter& out, const ReceiverCounts& counts) {
  for (auto [cls, count] : counts.entries) {
    out.write_number(count);
    if (count != 0) out.write(cls == 0 ? 0 : pointer_at<Class>(cls)->identity);
  }
  out.write_number(counts.others);
}

void write_classes(RecordWriter& out, uint32_t* cells) {
  uint32_t second = std::atomic_ref(cells[Profile::kSecondClass]).load();
  const ReceiverCounts* counts =
      (second & Profile::kHasCounts) != 0 ? ReceiverCounts::find(cells) : nullptr;
  uint32_t flags = second & (Profile::kSawMoreClasses | Profile::kSawNull);
  for (uint32_t cell :
       {cells[Profile::kFirstClass], (second & Profile::kHasCounts) != 0 ? 0 : second}) {
    const auto* cls = pointer_at<Class>(cell & header::kClassMask);
    out.write(cls == nullptr ? 0 : cls->identity);
    if (cls != nullptr && cls->identity == 0) flags |= Profile::kSawMoreClasses;
  }
  out.write_number(flags | (counts != nullptr ? Profile::kHasCounts : 0));
  if (counts != nullptr) write_receiver_counts(out, *counts);
}

// The compiler takes a class in a profile to have instances, and so to be linked.
const Class* linked_class(uint64_t identity) {
  const Class* cls = identity == 0 ? nullptr : class_with_identity(identity);
  return cls != nullptr && cls->is_linked() ? cls : nullptr;
}

// Running code may be writing the cells too, and must never find half of a change.
void add_class(uint32_t* cells, const Class* cls) {
  for (uint32_t index : {Profile::kFirstClass, Profile::kSecondClass}) {
    std::atomic_ref cell(cells[index]);
    uint32_t bits = cell.load();
    if (cls == nullptr || (bits & Profile::kHasCounts) != 0) break;
    if ((bits & header::kClassMask) == 0) cell = bits |= address_of(cls);
    if ((bits & header::kClassMask) == address_of(cls)) return;
  }
  std::atomic_ref(cells[Profile::kSecondClass]) |= Profile::kSawMoreClasses;
}

void add_receiver_counts(RecordReader& in, uint32_t* cells) {
  auto read_count = [&] {
    return static_cast<uint32_t>(std::min(in.read_number(), kLargestCount));
  };
  ReceiverCounts* counts = ReceiverCounts::of(cells);
  for (size_t i = 0; i < ReceiverCounts().entries.size(); i++) {
    uint32_t count = read_count();
    if (count == 0) continue;
    const Class* cls = linked_class(in.read<uint64_t>());
    if (counts != nullptr && address_of(cls) != cells[Profile::kFirstClass]) {
      counts->add(cls, count);
    }
  }
  uint32_t others = read_count();
  if (counts != nullptr) counts->add(nullptr, others);
}

void add_classes(RecordReader& in, uint32_t* cells) {
  for (uint64_t identity : {in.read<uint64_t>(), in.read<uint64_t>()}) {
    if (identity != 0) add_class(cells, linked_class(identity));
  }
  auto flags = static_cast<uint32_t>(in.read_number());
  std::atomic_ref(cells[Profile::kSecondClass]) |= flags & ~Profile::kHasCounts;
  if ((flags & Profile::kHasCounts) != 0) add_receiver_counts(in, cells);
}

void add_count(RecordReader& in, uint32_t& cell) {
  cell = std::min(cell + in.read_number(), kLargestCount);
}

template <typename Classes, typename Count>
void for_each_cell(const Method& method, Profile& profile, Classes classes, Count count) {
  for (Instruction instruction : Instructions(method.shape->code.span())) {
    uint32_t* cells = profile.cells(instruction.bci());
    if (sees_classes(instruction)) {
      classes(cells);
      count(cells[Profile::kMisses]);
    } else if (instruction.ends_block()) {
      for (uint32_t& cell : std::span(cells, instruction.length())) count(cell);
    }
  }
}

}  // namespace

void save_profile(Method& method) {
  if (!has_lasting_name(method)) return;
  RecordWriter out;
  method.data().traps.for_each([&](Bci bci, TrapReason reason) {
    out.write(true);
    out.write(bci);
    out.write(reason);
  });
  out.write(false);
  Profile* profile = Profile::find(method);
  if (profile == nullptr && out.bytes().size() == 1) return;
  out.write(profile != nullptr);
  if (profile != nullptr) {
    out.write_number(profile->invocations);
    out.write_number(profile->optimized_size);
    for_each_cell(
        method, *profile, [&](uint32_t* cells) { write_classes(out, cells); },
        [&](uint32_t cell) { out.write_number(cell); });
  }
  put(RecordKind::kProfile, key_of(method), out.bytes());
}

void add_saved_profile(Method& method) {
  if (!has_lasting_name(method)) return;
  std::vector<uint8_t> record = read(RecordKind::kProfile, key_of(method));
  if (record.empty()) return;
  RecordReader in(record);
  while (in.read<bool>()) {
    auto bci = in.read<Bci>();
    method.data().traps.record(bci, in.read<TrapReason>());
  }
  Profile* profile = in.read<bool>() ? Profile::of(method) : nullptr;
  if (profile == nullptr) return;
  add_count(in, profile->invocations);
  profile->optimized_size = std::max<uint64_t>(profile->optimized_size, in.read_number());
  for_each_cell(
      method, *profile, [&](uint32_t* cells) { add_classes(in, cells); },
      [&](uint32_t& cell) { add_count(in, cell); });
}

}  // namespace bromo::cache
