// `bromo`: the commands that the JDK has no tool for.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "install.h"

namespace {

int run(int argc, char** argv) {
  CLI::App app("Manages the Bromo Java virtual machine.", "bromo");
  app.set_version_flag("--version", "Bromo " BROMO_VERSION);
  app.require_subcommand(1);

  std::string host;
  std::string home;
  bool quiet = false;
  CLI::App* install = app.add_subcommand("install", "Make a JAVA_HOME that runs on Bromo");
  install->add_option("--jdk", host, "The OpenJDK 17 that supplies the class library")->required();
  install->add_option("DIR", home, "A new or empty folder, or a Bromo home to update")->required();
  install->add_flag("-q,--quiet", quiet, "Print nothing on success");
  install->callback([&] {
    const std::string made = bromo::install(host, home).string();
    if (!quiet) std::cout << "Bromo is installed. To use it, set JAVA_HOME to " << made << '\n';
  });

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
