// The shared file of named counters that jps and jstat read: /tmp/hsperfdata_<user>/<pid>.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace bromo {

enum class CounterUnit : uint8_t { kNone = 1, kBytes, kTicks, kEvents, kString, kHertz };

class CounterFile {
 public:
  // False if the folder is not this user's own, or the file cannot be made. Also removes the files
  // of processes that have died.
  bool create();
  void remove() const;

  // The first call with a name adds the counter. One that does not fit in the file is left out.
  void set(const std::string& name, CounterUnit unit, int64_t value);
  // The first call also fixes the capacity, as the larger of this one and the text's length.
  void set(const std::string& name, std::string_view text, size_t capacity = 0);

  // Readers wait for this.
  void mark_ready();

 private:
  struct Header;

  std::span<char> find_or_add(const std::string& name, CounterUnit unit, size_t size);

  std::string path_;
  Header* header_ = nullptr;
  std::unordered_map<std::string, std::span<char>> values_;
};

}  // namespace bromo
