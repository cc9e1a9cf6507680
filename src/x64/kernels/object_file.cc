#include "x64/kernels/object_file.h"

#include <elf.h>

#include <cstring>
#include <optional>

#include "base/bits.h"
#include "compiler/kernels/kernel.h"

namespace bromo {
namespace {

class Linker {
 public:
  explicit Linker(std::span<const uint8_t> file) : file_(file.data()) {
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file_);
    sections_ = {reinterpret_cast<const Elf64_Shdr*>(file_ + header.e_shoff), header.e_shnum};
    places_.resize(sections_.size());
  }

  std::vector<uint8_t> link() {
    place_sections(SHF_ALLOC | SHF_EXECINSTR);
    place_sections(SHF_ALLOC);
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_RELA && places_[section.sh_info] && !relocate(section)) return {};
    }
    return block_;
  }

 private:
  template <typename T>
  std::span<const T> contents_of(const Elf64_Shdr& section) const {
    return {reinterpret_cast<const T*>(file_ + section.sh_offset), section.sh_size / sizeof(T)};
  }

  void place_sections(uint64_t flags) {
    for (size_t i = 0; i < sections_.size(); i++) {
      const Elf64_Shdr& section = sections_[i];
      if (section.sh_type != SHT_PROGBITS || section.sh_addralign > ir::Kernel::kAlignment ||
          (section.sh_flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_WRITE)) != flags) {
        continue;
      }
      block_.resize(align_up(block_.size(), std::max<size_t>(section.sh_addralign, 1)));
      places_[i] = block_.size();
      std::span<const uint8_t> bytes = contents_of<uint8_t>(section);
      block_.insert(block_.end(), bytes.begin(), bytes.end());
    }
  }

  bool relocate(const Elf64_Shdr& table) {
    std::span<const Elf64_Sym> symbols = contents_of<Elf64_Sym>(sections_[table.sh_link]);
    for (const Elf64_Rela& relocation : contents_of<Elf64_Rela>(table)) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (ELF64_R_TYPE(relocation.r_info) != R_X86_64_PC32 || symbol.st_shndx >= places_.size() ||
          !places_[symbol.st_shndx]) {
        return false;
      }
      size_t field = *places_[table.sh_info] + relocation.r_offset;
      auto distance = static_cast<int32_t>(*places_[symbol.st_shndx] + symbol.st_value +
                                           relocation.r_addend - field);
      std::memcpy(&block_[field], &distance, sizeof(distance));
    }
    return true;
  }

  const uint8_t* file_;
  std::span<const Elf64_Shdr> sections_;
  std::vector<std::optional<size_t>> places_;  // By section: its offset in the block.
  std::vector<uint8_t> block_;
};

}  // namespace

std::vector<uint8_t> link_object_file(std::span<const uint8_t> file) {
  return file.empty() ? std::vector<uint8_t>() : Linker(file).link();
}

}  // namespace bromo
