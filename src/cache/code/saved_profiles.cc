// A record has the traps, the header's numbers, and then each instruction's cells in order. A cell
// that holds a class becomes that class's identity.
#include "cache/code/saved_profiles.h"

#include <algorithm>

#include "cache/code/symbols.h"
#include "cache/store.h"
#include "classfile/instruction.h"
#include "loading/identities.h"
#include "model/method_data.h"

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

void write_classes(RecordWriter& out, const uint32_t* cells) {
  uint32_t flags = cells[Profile::kSecondClass] & ~header::kClassMask;
  for (uint32_t cell : {Profile::kFirstClass, Profile::kSecondClass}) {
    const auto* cls = pointer_at<Class>(cells[cell] & header::kClassMask);
    out.write(cls == nullptr ? 0 : cls->identity);
    if (cls != nullptr && cls->identity == 0) flags |= Profile::kSawMoreClasses;
  }
  out.write_number(flags);
}

// The compiler takes a class in a profile to have instances, and so to be linked.
void add_class(uint32_t* cells, const Class* cls) {
  for (uint32_t cell : {Profile::kFirstClass, Profile::kSecondClass}) {
    if (cls == nullptr || !cls->is_linked()) break;
    if ((cells[cell] & header::kClassMask) == 0) cells[cell] |= address_of(cls);
    if ((cells[cell] & header::kClassMask) == address_of(cls)) return;
  }
  cells[Profile::kSecondClass] |= Profile::kSawMoreClasses;
}

void add_classes(RecordReader& in, uint32_t* cells) {
  for (uint64_t identity : {in.read<uint64_t>(), in.read<uint64_t>()}) {
    if (identity != 0) add_class(cells, class_with_identity(identity));
  }
  cells[Profile::kSecondClass] |= in.read_number();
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
