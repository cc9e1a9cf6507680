#include "code/compiled_code.h"

#include <cstring>
#include <type_traits>

namespace bromo {
namespace {

template <typename Code, typename Archive>
void for_each_part(Code& code, Archive& archive) {
  archive.item(code.identity);
  archive.list(code.bytes);
  archive.list(code.relocations);
  archive.list(code.facts);
  archive.item(code.tables.frame_size);
  archive.list(code.tables.sites);
  archive.list(code.tables.null_checks);
  archive.list(code.tables.raw_accesses);
  archive.list(code.tables.scopes);
  archive.list(code.tables.addresses);
  archive.list(code.tables.records);
}

struct Saver {
  template <typename T>
  void item(const T& value) {
    append(std::span(&value, 1));
  }
  template <typename T>
  void list(const std::vector<T>& values) {
    item(static_cast<uint32_t>(values.size()));
    append(std::span(values));
  }
  template <typename T>
  void append(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* first = reinterpret_cast<const uint8_t*>(values.data());
    bytes.insert(bytes.end(), first, first + values.size_bytes());
  }

  std::vector<uint8_t> bytes;
};

struct Restorer {
  template <typename T>
  void item(T& value) {
    take(std::span(&value, 1));
  }
  template <typename T>
  void list(std::vector<T>& values) {
    uint32_t count = 0;
    item(count);
    is_whole &= count <= rest.size() / sizeof(T);
    if (!is_whole) return;
    values.resize(count);
    take(std::span(values));
  }
  template <typename T>
  void take(std::span<T> values) {
    is_whole &= values.size_bytes() <= rest.size();
    if (!is_whole || values.empty()) return;
    std::memcpy(values.data(), rest.data(), values.size_bytes());
    rest = rest.subspan(values.size_bytes());
  }

  std::span<const uint8_t> rest;
  bool is_whole = true;
};

}  // namespace

std::vector<uint8_t> save_code(const CompiledCode& code) {
  CompiledCode blank = code;
  for (const Relocation& relocation : code.relocations) {
    size_t width = relocation.kind == Relocation::Kind::kFunction ? 8 : 4;
    std::memset(&blank.bytes[relocation.offset], 0, width);
  }
  Saver saver;
  for_each_part(blank, saver);
  return std::move(saver.bytes);
}

std::optional<CompiledCode> load_code(std::span<const uint8_t> saved) {
  CompiledCode code{};
  Restorer restorer{saved};
  for_each_part(code, restorer);
  if (!restorer.is_whole || !restorer.rest.empty()) return std::nullopt;
  return code;
}

}  // namespace bromo
