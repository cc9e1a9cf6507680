// The page can read a program's variables, and any local user or web site can reach a loopback
// port. So every path starts with a secret, which only the address that is printed has.
#include "inspect.h"

#include <httplib.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <random>
#include <thread>

#include "attach.h"
#include "page.h"
#include "process.h"

namespace bromo {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::chrono::milliseconds kPollPeriod{20};
constexpr int kBadRequest = 400, kNotFound = 404, kGone = 410;

std::string new_secret() {
  std::random_device entropy;
  std::string secret;
  while (secret.size() < 32) secret += "0123456789abcdef"[entropy() % 16];
  return secret;
}

// A bare `java` means the one beside this tool. Returns once the VM can be attached to.
pid_t start_vm(std::vector<std::string> command) {
  if (command[0] == "java") {
    command[0] = std::filesystem::read_symlink("/proc/self/exe").replace_filename("java");
  }
  const pid_t child = start_process(command, StandardOutput::kShared);
  while (!is_ready_for_tools(child)) {
    if (has_exited(child)) {
      throw std::runtime_error(command[0] + " ended before a Bromo VM could be inspected");
    }
    std::this_thread::sleep_for(kPollPeriod);
  }
  return child;
}

void relay(const AttachedVm& vm, const httplib::Request& request, httplib::Response& response) {
  try {
    response.set_content(vm.ask({"inspect", request.matches[1], request.get_param_value("first"),
                                 request.get_param_value("second")}),
                         "application/json");
  } catch (const std::runtime_error& error) {
    response.status = dynamic_cast<const Refused*>(&error) != nullptr ? kBadRequest : kGone;
    response.set_content(error.what(), "text/plain");
  }
}

void send_file(const httplib::Request& request, httplib::Response& response) {
  const PageFile* file = find_page_file(request.matches[1].str());
  if (file == nullptr) {
    response.status = kNotFound;
  } else {
    response.set_content(file->content.data(), file->content.size(), file->type);
  }
}

void serve(const AttachedVm& vm, uint16_t wanted_port) {
  const std::string prefix = "/" + new_secret() + "/";
  httplib::Server server;
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
       {"Referrer-Policy", "no-referrer"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  // The default would let another process share the port.
  server.set_socket_options([](socket_t /*unused*/) {});
  server.Get(prefix + "([a-z.]*)", send_file);
  server.Post(prefix + "vm/([a-z]+)",
              [&](const auto& request, auto& response) { relay(vm, request, response); });
  int port = wanted_port;
  if (port == 0 ? (port = server.bind_to_any_port(kLoopback)) < 0
                : !server.bind_to_port(kLoopback, port)) {
    throw std::runtime_error("cannot listen on port " + std::to_string(wanted_port));
  }
  std::cerr << "The inspector is at http://" + std::string(kLoopback) + ":" + std::to_string(port) +
                   prefix + "\n";
  const std::jthread listener([&] { server.listen_after_bind(); });
  while (vm.is_running() || !server.is_running()) std::this_thread::sleep_for(kPollPeriod);
  server.stop();
  std::cerr << "The process has ended.\n";
}

}  // namespace

int inspect(const std::vector<std::string>& target, uint16_t port) {
  const bool is_pid = target.size() == 1 && std::isdigit(target[0][0]) != 0;
  const pid_t pid = is_pid ? parse_pid(target[0]) : start_vm(target);
  serve(AttachedVm(pid), port);
  return is_pid ? 0 : wait_for_exit(pid);
}

}  // namespace bromo
