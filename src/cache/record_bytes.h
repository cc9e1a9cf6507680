// Writes values one after another into a record, and reads them back in the same order. The store
// returns a record whole or not at all, so reading past its end is a broken invariant.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/check.h"
#include "code/varint.h"

namespace bromo::cache {

class RecordWriter {
 public:
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  void write(const T& value) {
    write_bytes(&value, sizeof(T));
  }
  void write_number(uint64_t number) { write_varint(bytes_, number); }
  template <typename T>
    requires std::has_unique_object_representations_v<T>
  void write_list(const std::vector<T>& values) {
    write_number(values.size());
    write_bytes(values.data(), values.size() * sizeof(T));
  }
  void write_text(std::string_view text) {
    write_number(text.size());
    write_bytes(text.data(), text.size());
  }
  void append(const RecordWriter& part) { write_bytes(part.bytes_.data(), part.bytes_.size()); }
  void write_bytes(const void* data, size_t size) {
    const auto* first = static_cast<const uint8_t*>(data);
    bytes_.insert(bytes_.end(), first, first + size);
  }

  std::span<const uint8_t> bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
};

class RecordReader {
 public:
  explicit RecordReader(std::span<const uint8_t> record = {}) : rest_(record) {}

  template <typename T>
    requires std::is_trivially_copyable_v<T>
  T read() {
    T value;
    std::memcpy(&value, read_bytes(sizeof(T)), sizeof(T));
    return value;
  }
  uint64_t read_number() {
    const uint8_t* position = rest_.data();
    uint64_t number = read_varint(position);
    read_bytes(position - rest_.data());
    return number;
  }
  template <typename T>
  void read_list(std::vector<T>& values) {
    values.resize(read_number());
    size_t size = values.size() * sizeof(T);
    if (size > 0) std::memcpy(values.data(), read_bytes(size), size);
  }
  std::string_view read_text() {
    size_t size = read_number();
    return {reinterpret_cast<const char*>(read_bytes(size)), size};
  }
  const uint8_t* read_bytes(size_t size) {
    BROMO_CHECK(size <= rest_.size());
    const uint8_t* first = rest_.data();
    rest_ = rest_.subspan(size);
    return first;
  }

 private:
  std::span<const uint8_t> rest_;
};

}  // namespace bromo::cache
