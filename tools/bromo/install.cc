// A home holds copies of our VM, this tool and the host's launchers, and links to all the rest.
// The launchers must be copies: they find their home through /proc/self/exe, so a link would
// silently start the host's own VM.
#include "install.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/jdk_release.h"
#include "boot_image.h"

namespace bromo {
namespace {

namespace fs = std::filesystem;

// Marks a folder as ours to overwrite, and names its host JDK.
constexpr std::string_view kMarker = ".bromo-home";
constexpr std::string_view kVmLibrary = "lib/server/libjvm.so";

[[noreturn]] void refuse(const fs::path& subject, const std::string& reason) {
  throw std::runtime_error(subject.string() + " " + reason);
}

// The value of KEY="value" in a JDK's `release` file, or nothing.
std::string release_value(const fs::path& jdk, const std::string& key) {
  std::ifstream release(jdk / "release");
  for (std::string line; std::getline(release, line);) {
    std::erase(line, '"');
    if (line.starts_with(key + "=")) return line.substr(key.size() + 1);
  }
  return "";
}

// A Bromo home stands for the JDK that it was made from.
fs::path find_host(const fs::path& given) {
  std::string recorded;
  std::getline(std::ifstream(given / kMarker), recorded);
  return fs::weakly_canonical(fs::absolute(recorded.empty() ? given : fs::path(recorded)));
}

void check_host(const fs::path& host) {
  if (!fs::is_directory(host)) refuse(host, "is not a JDK: there is no such folder");
  const std::string version = release_value(host, "JAVA_VERSION");
  if (version.empty()) refuse(host, "is not a JDK: it has no release file with a JAVA_VERSION");
  if (find_jdk_release(version) == nullptr) {
    refuse(host, "is JDK " + version + ", but Bromo needs JDK " + std::string(kSupportedJdks));
  }
  const std::string processor = release_value(host, "OS_ARCH");
  if (!processor.empty() && processor != "x86_64" && processor != "amd64") {
    refuse(host, "is a JDK for " + processor + ", but Bromo needs one for x86-64");
  }
  for (const std::string part : {"bin/java", "lib/modules", "lib/libjava.so", "lib/libjli.so"}) {
    if (!fs::exists(host / part)) refuse(host, "is not a complete JDK: it has no " + part);
  }
}

// `package` is the folder that this tool runs from, which may itself become a home.
void check_home(const fs::path& home, const fs::path& host, const fs::path& package) {
  if (std::ranges::mismatch(host, home).in1 == host.end()) {
    refuse(home, "is part of the host JDK; choose a folder outside it");
  }
  if (!fs::exists(home) || is_bromo_home(home) || home == package) return;
  if (!fs::is_directory(home)) refuse(home, "is not a folder");
  // A build tool may have made the folders that lead to its output.
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(home)) {
    if (entry.is_symlink() || !entry.is_directory()) {
      refuse(home, "is not empty and not a Bromo home; choose another folder");
    }
  }
}

// Has `create` make a file beside `target`, then renames it into place, so that programs running
// from the home keep the old file whole.
template <typename Create>
void replace(const fs::path& target, Create create) {
  const fs::path draft = target.string() + ".new";
  fs::remove(draft);
  create(draft);
  fs::rename(draft, target);
}

void place_copy(const fs::path& source, const fs::path& target) {
  replace(target, [&](const fs::path& draft) { fs::copy_file(source, draft); });
}

void place_text(const std::string& text, const fs::path& target) {
  replace(target, [&](const fs::path& draft) {
    if (!(std::ofstream(draft) << text << std::flush)) refuse(target, "cannot be written");
  });
}

void link_entries(const fs::path& from, const fs::path& to, const std::set<fs::path>& except) {
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path name = entry.path().filename();
    if (except.contains(name)) continue;
    replace(to / name, [&](const fs::path& draft) { fs::create_symlink(entry.path(), draft); });
  }
}

void copy_own_files(const fs::path& package, const fs::path& home) {
  fs::create_directories(home / kTrainingFolder);
  for (const fs::directory_entry& source : fs::directory_iterator(package / kTrainingFolder)) {
    place_copy(source, home / kTrainingFolder / source.path().filename());
  }
  place_copy(package / "bin/bromo", home / "bin/bromo");
  place_copy(package / kVmLibrary, home / kVmLibrary);
}

// Drops the links to entries that only an earlier host had.
void remove_links_into(const fs::path& earlier, const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_symlink() && fs::read_symlink(entry).parent_path() == earlier) fs::remove(entry);
  }
}

}  // namespace

bool is_bromo_home(const fs::path& folder) { return fs::exists(folder / kMarker); }

fs::path install(const fs::path& host_jdk, const fs::path& home_given) {
  const fs::path package = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const fs::path vm = package / kVmLibrary;
  if (!fs::exists(vm)) refuse(vm, "is missing; run the `bromo` in a Bromo home's bin folder");
  const fs::path host = find_host(host_jdk);
  check_host(host);
  fs::path home = fs::weakly_canonical(fs::absolute(home_given));
  check_home(home, host, package);

  fs::create_directories(home / "bin");
  fs::create_directories((home / kVmLibrary).parent_path());
  if (const fs::path earlier = find_host(home); earlier != host) {
    remove_links_into(earlier, home);
    remove_links_into(earlier / "lib", home / "lib");
  }
  place_text(host.string() + "\n", home / kMarker);
  link_entries(host, home, {"bin", "lib"});
  link_entries(host / "lib", home / "lib", {"jvm.cfg", "server", "client", "minimal", "zero"});
  // Launch scripts preload it from here as often as from `lib`.
  replace(home / "lib/server/libjsig.so",
          [](const fs::path& draft) { fs::create_symlink("../libjsig.so", draft); });
  place_text("-server KNOWN\n-client IGNORE\n", home / "lib/jvm.cfg");
  for (const fs::directory_entry& launcher : fs::directory_iterator(host / "bin")) {
    if (launcher.is_regular_file()) place_copy(launcher, home / "bin" / launcher.path().filename());
  }
  remove_boot_image(home);
  if (home != package) copy_own_files(package, home);
  return home;
}

}  // namespace bromo
