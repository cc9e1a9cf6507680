#include "boot_image.h"

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "cache/store/layout.h"
#include "process.h"

namespace bromo {
namespace {

namespace fs = std::filesystem;

// A later round starts from what the earlier ones compiled, and so reaches cooler methods.
constexpr int kRounds = 2;

void train(const fs::path& home, const std::string& tool, std::vector<std::string> arguments) {
  const std::string flag = tool == "java" ? "-XX:+TrainBootImage" : "-J-XX:+TrainBootImage";
  arguments.insert(arguments.begin(), {home / "bin" / tool, flag});
  if (const int status = run_quietly(arguments); status != 0) {
    throw std::runtime_error("cannot make the boot image: " + tool + " ended with status " +
                             std::to_string(status) + ". The home works without one.");
  }
}

void run_training(const fs::path& home, const fs::path& scratch) {
  const std::string classes = scratch / "classes";
  const std::string jar = scratch / "training.jar";
  std::vector<std::string> compile{"-d", classes};
  for (const auto& source : fs::directory_iterator(home / kTrainingFolder)) {
    compile.push_back(source.path());
  }
  for (int round = 0; round < kRounds; round++) {
    train(home, "javac", compile);
    train(home, "jar", {"--create", "--file", jar, "--main-class", "Training", "-C", classes, "."});
    train(home, "java", {"-jar", jar, scratch});
  }
}

}  // namespace

void remove_boot_image(const fs::path& home) { fs::remove_all(home / cache::kImageFolder); }

void make_boot_image(const fs::path& home) {
  // The image is for everyone, so this user's options must not shape it.
  for (const char* name : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH"}) {
    unsetenv(name);
  }
  const fs::path image = home / cache::kImageFolder;
  const fs::path scratch = image / "scratch";
  fs::create_directories(scratch);
  run_training(home, scratch);
  fs::remove_all(scratch);
  for (const auto& segment : fs::directory_iterator(image)) {
    fs::permissions(segment, fs::perms::group_read | fs::perms::others_read, fs::perm_options::add);
  }
}

}  // namespace bromo
