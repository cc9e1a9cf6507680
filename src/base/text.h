// Small operations on the text of options and of the kernel's files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bromo {

// The parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, char separator);

// Removes `prefix` from `text` if it is there.
bool consume_prefix(std::string_view& text, std::string_view prefix);

// What comes before and after the first separator. Without one, all of the text comes before.
struct Halves {
  std::string_view before;
  std::string_view after;
};
Halves split_once(std::string_view text, char separator);

// Whether `word` is in a list that is separated by white space.
bool lists_word(std::string_view list, std::string_view word);
std::vector<std::string_view> words_of(std::string_view list);

// A decimal or 0x number with an optional K, M, G or T. Empty if malformed or too large.
std::optional<uint64_t> parse_size(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// Empty if the file cannot be read.
std::optional<std::string> read_text_file(const std::string& path);

}  // namespace bromo
