// `bromo`: the commands that the JDK has no tool for.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "attach.h"
#include "boot_image.h"
#include "cache_commands.h"
#include "inspect.h"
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

void add_install(CLI::App& app) {
  struct Arguments {
    std::string host, home;
    bool quiet = false, no_image = false;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App* command = app.add_subcommand("install", "Make a JAVA_HOME that runs on Bromo");
  command->add_option("--jdk", given->host, "The OpenJDK that supplies the class library")
      ->required();
  command->add_option("DIR", given->home, "A new or empty folder, or a Bromo home to update")
      ->required();
  command->add_flag("-q,--quiet", given->quiet, "Print nothing on success");
  command->add_flag("--no-image", given->no_image, "Make no boot image, so programs start slower");
  command->callback([given] {
    const std::string made = bromo::install(given->host, given->home).string();
    if (!given->no_image) bromo::make_boot_image(made);
    if (!given->quiet)
      std::cout << "Bromo is installed. To use it, set JAVA_HOME to " << made << '\n';
  });
}

void add_explain(CLI::App& app) {
  struct Arguments {
    std::string pid;
    bool json = false;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App* command =
      app.add_subcommand("explain", "Show what retains a process's heap, and advise on tuning");
  command->add_option("PID", given->pid, "A Bromo process of this user")->required();
  command->add_flag("--json", given->json, "Print JSON");
  command->callback([given] {
    const bromo::AttachedVm vm(bromo::parse_pid(given->pid));
    std::cout << vm.ask({"jcmd", given->json ? "GC.explain -json" : "GC.explain"});
  });
}

void add_inspect(CLI::App& app, int& status) {
  struct Arguments {
    std::vector<std::string> target;
    uint16_t port = 0;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App* command = app.add_subcommand("inspect", "Serve a live view of a process, on loopback");
  command->add_option("TARGET", given->target, "A PID, or `--` and a command to start")->required();
  command->add_option("--port", given->port, "Without it, any free port");
  command->callback([given, &status] { status = bromo::inspect(given->target, given->port); });
}

int run(int argc, char** argv) {
  CLI::App app("Manages the Bromo Java virtual machine.", "bromo");
  app.set_version_flag("--version", "Bromo " BROMO_VERSION);
  app.require_subcommand(1);
  int status = 0;
  add_install(app);
  add_cache_commands(app);
  add_explain(app);
  add_inspect(app, status);
  CLI11_PARSE(app, argc, argv);
  return status;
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
