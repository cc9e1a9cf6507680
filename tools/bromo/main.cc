// `bromo`: the commands that the JDK has no tool for.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "boot_image.h"
#include "cache_commands.h"
#include "install.h"

namespace {

void add_cache_commands(CLI::App& app) {
  CLI::App* cache = app.add_subcommand("cache", "Manage what programs remember between runs");
  cache->require_subcommand(1);
  cache->add_subcommand("list", "Show each program's size and last use")
      ->callback(bromo::list_cache);
  cache->add_subcommand("clear", "Remove everything")->callback(bromo::clear_cache);
  cache->add_subcommand("warm", "Run a command up to four times, to fill its cache")
      ->add_option_function<std::vector<std::string>>("COMMAND", bromo::warm_cache, "After --")
      ->required();
}

int run(int argc, char** argv) {
  CLI::App app("Manages the Bromo Java virtual machine.", "bromo");
  app.set_version_flag("--version", "Bromo " BROMO_VERSION);
  app.require_subcommand(1);

  std::string host;
  std::string home;
  bool quiet = false;
  bool no_image = false;
  CLI::App* install = app.add_subcommand("install", "Make a JAVA_HOME that runs on Bromo");
  install->add_option("--jdk", host, "The OpenJDK 17 that supplies the class library")->required();
  install->add_option("DIR", home, "A new or empty folder, or a Bromo home to update")->required();
  install->add_flag("-q,--quiet", quiet, "Print nothing on success");
  install->add_flag("--no-image", no_image, "Make no boot image, so programs start slower");
  install->callback([&] {
    const std::string made = bromo::install(host, home).string();
    if (!no_image) bromo::make_boot_image(made);
    if (!quiet) std::cout << "Bromo is installed. To use it, set JAVA_HOME to " << made << '\n';
  });

  add_cache_commands(app);

  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "bromo: " << error.what() << '\n';
    return 1;
  }
}
