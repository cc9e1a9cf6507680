// The boot image: what the VM learns of the JDK from the training program, for every program.
#pragma once

#include <filesystem>
#include <string_view>

namespace bromo {

// The training program's sources, within a home.
inline constexpr std::string_view kTrainingFolder = "lib/server/training";

void remove_boot_image(const std::filesystem::path& home);
// Compiles, packs and runs the training program with the home's own tools.
void make_boot_image(const std::filesystem::path& home);

}  // namespace bromo
