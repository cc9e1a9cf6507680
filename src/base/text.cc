#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <clocale>
#include <cstdlib>

#include "base/bits.h"

namespace bromo {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, char separator) {
  std::string text;
  for (const std::string& part : parts) text += part + separator;
  if (!text.empty()) text.pop_back();
  return text;
}

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

Halves split_once(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::vector<std::string_view> words_of(std::string_view list) {
  constexpr std::string_view kSpace = " \t\n";
  std::vector<std::string_view> words;
  for (size_t start = 0; (start = list.find_first_not_of(kSpace, start)) < list.size();) {
    words.push_back(list.substr(start, list.find_first_of(kSpace, start) - start));
    start += words.back().size();
  }
  return words;
}

bool lists_word(std::string_view list, std::string_view word) {
  return std::ranges::count(words_of(list), word) > 0;
}

std::optional<uint64_t> parse_size(std::string_view text) {
  const int base = consume_prefix(text, "0x") || consume_prefix(text, "0X") ? 16 : 10;
  uint64_t number = 0;
  const auto [suffix, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc()) return std::nullopt;
  if (suffix == text.end()) return number;

  const char letter = static_cast<char>(std::toupper(static_cast<unsigned char>(*suffix)));
  const size_t power = std::string_view("KMGT").find(letter);
  if (power == std::string_view::npos || suffix + 1 != text.end()) return std::nullopt;
  if (__builtin_mul_overflow(number, kKB << (10 * power), &number)) return std::nullopt;
  return number;
}

std::optional<double> parse_real(std::string_view text) {
  // The program may have set a locale whose decimal point is a comma.
  const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string terminated(text);
  char* end = nullptr;
  const double number = strtod_l(terminated.c_str(), &end, plain);
  freelocale(plain);
  if (text.empty() || *end != '\0') return std::nullopt;
  return number;
}

std::optional<std::string> read_text_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string text;
  std::array<char, kPageSize> buffer;
  ssize_t count = 0;
  while ((count = read(file, buffer.data(), buffer.size())) > 0) text.append(buffer.data(), count);
  close(file);
  if (count < 0) return std::nullopt;
  return text;
}

}  // namespace bromo
