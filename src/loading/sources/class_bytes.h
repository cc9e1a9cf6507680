// The contents of a class file, as every source hands them over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace bromo {

// Empty if no class file was found.
class ClassBytes {
 public:
  ClassBytes() = default;
  explicit ClassBytes(size_t size) : data_(new uint8_t[size]), size_(size) {}

  static ClassBytes read_file(const std::string& path);

  bool empty() const { return data_ == nullptr; }
  uint8_t* data() { return data_.get(); }
  std::span<const uint8_t> span() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<uint8_t[]> data_;
  size_t size_ = 0;
};

inline std::string file_name_of(std::string_view class_name) {
  return std::string(class_name) + ".class";
}

}  // namespace bromo
