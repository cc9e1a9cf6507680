#include "loading/sources/open_jar.h"

#include "base/jdk_release.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constexpr std::string_view kSource = "java/util/zip/ZipFile$Source";

constinit JavaField<> resource_field{"java/util/zip/ZipFile", "res"};
constinit JavaField<bool> is_closed_field{"java/util/zip/ZipFile", "closeRequested"};
constinit JavaField<> source_field{"java/util/zip/ZipFile$CleanableResource", "zsrc"};
constinit JavaField<Array*> directory_field{kSource, "cen"};
constinit JavaField<Array*> buckets_field{kSource, "table"};
constinit JavaField<Array*> chains_field{kSource, "entries"};
constinit JavaField<> versions_field{kSource, "metaVersions"};
constinit JavaField<Array*> signatures_field{kSource, "signatureMetaNames"};
constinit JavaField<int64_t> first_header_field{kSource, "locpos"};
constinit JavaField<> file_field{kSource, "zfile"};
constinit JavaField<> descriptor_field{"java/io/RandomAccessFile", "fd"};
constinit JavaField<int32_t> descriptor_number_field{"java/io/FileDescriptor", "fd"};
constinit BootClass hash_map_class{"java/util/HashMap"};
constinit JavaField<Array*> map_table_field{"java/util/HashMap", "table"};
constinit JavaField<int32_t> node_hash_field{"java/util/HashMap$Node", "hash"};
constinit JavaField<> next_node_field{"java/util/HashMap$Node", "next"};

constexpr uint16_t kStored = 0, kDeflated = 8;
constexpr uint32_t kMaxEntrySize = 64 * kMB;

// PKWARE's APPNOTE, section 4.3.12.
struct [[gnu::packed]] DirectoryHeader {
  std::string_view name() const { return {reinterpret_cast<const char*>(this + 1), name_length}; }

  uint8_t unused_before[10];
  uint16_t method;
  uint32_t time, crc, stored_size, size;
  uint16_t name_length;
  uint8_t unused_after[12];
  uint32_t header_offset;
};

const DirectoryHeader* find_header(Object* source, EntryName name) {
  Array* buckets = buckets_field.get(source);
  if (buckets == nullptr || buckets->length() == 0) return nullptr;
  int32_t index = buckets->data<int32_t>()[(name.hash & INT32_MAX) % buckets->length()];
  while (index >= 0) {
    const auto& chain =
        *reinterpret_cast<JarChain*>(chains_field.get(source)->data<int32_t>() + index);
    const auto* header = reinterpret_cast<const DirectoryHeader*>(
        directory_field.get(source)->data<uint8_t>() + chain.position);
    if (chain.hash == name.hash && header->name() == name.text) return header;
    index = chain.next;
  }
  return nullptr;
}

// `map` has Integers for keys, and is a HashMap unless it is empty.
bool has_key(Object* map, uint32_t key) {
  if (map == nullptr || !hash_map_class.is(*map->cls())) return false;
  Array* table = map_table_field.get(map);
  auto hash = static_cast<int32_t>(key ^ key >> 16);
  Object* node = table != nullptr ? load_element(table, hash & (table->length() - 1)) : nullptr;
  while (node != nullptr && node_hash_field.get(node) != hash) node = next_node_field.get(node);
  return node != nullptr;
}

bool has_versioned_entry(Object* source, EntryName name) {
  if (jdk_release().maps_jar_versions_by_name) {
    return has_key(versions_field.get(source), name.hash);
  }
  auto* versions = static_cast<Array*>(versions_field.get(source));
  for (int32_t i = 0; versions != nullptr && i < versions->length(); i++) {
    std::string versioned =
        fmt::format("META-INF/versions/{}/{}", versions->data<int32_t>()[i], name.text);
    if (find_header(source, EntryName(versioned)) != nullptr) return true;
  }
  return false;
}

bool has_versioned_entries(Object* source) {
  Object* versions = versions_field.get(source);
  if (versions == nullptr) return false;
  if (jdk_release().maps_jar_versions_by_name) return hash_map_class.is(*versions->cls());
  return static_cast<Array*>(versions)->length() != 0;
}

bool is_usual(const DirectoryHeader& header) {
  bool is_stored = header.method == kStored && header.stored_size == header.size;
  return (is_stored || header.method == kDeflated) && header.stored_size < kMaxEntrySize &&
         header.size < kMaxEntrySize && header.header_offset != UINT32_MAX;
}

}  // namespace

// As ZipCoder.hash.
EntryName::EntryName(std::string_view name) : text(name) {
  uint32_t sum = 0;
  for (char character : name) sum = 31 * sum + character;
  hash = static_cast<int32_t>(31 * sum + '/');
}

std::optional<std::span<const JarChain>> list_jar(Object* jar_file) {
  Object* source = source_field.get(resource_field.get(jar_file));
  Array* chains = source != nullptr ? chains_field.get(source) : nullptr;
  if (chains == nullptr || has_versioned_entries(source)) return std::nullopt;
  return std::span(reinterpret_cast<const JarChain*>(chains->data<int32_t>()),
                   chains->length() * sizeof(int32_t) / sizeof(JarChain));
}

Search search_jar(Object* jar_file, EntryName name, JarEntry& entry) {
  Object* source = source_field.get(resource_field.get(jar_file));
  if (source == nullptr || is_closed_field.get(jar_file) || has_versioned_entry(source, name)) {
    return Search::kLeftToLibrary;
  }
  const DirectoryHeader* header = find_header(source, name);
  if (header == nullptr) return Search::kAbsent;
  Object* file = file_field.get(source);
  if (file == nullptr || signatures_field.get(source) != nullptr || !is_usual(*header)) {
    return Search::kLeftToLibrary;
  }
  entry = {descriptor_number_field.get(descriptor_field.get(file)),
           static_cast<uint64_t>(first_header_field.get(source)) + header->header_offset,
           header->stored_size, header->size, header->method == kDeflated};
  return Search::kFound;
}

}  // namespace bromo
