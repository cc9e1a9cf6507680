#include "attach.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "install.h"

namespace bromo {
namespace {

constexpr std::chrono::seconds kListenPatience{10};
constexpr std::chrono::milliseconds kRetryPeriod{10};

class Socket {
 public:
  Socket() : descriptor_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}
  ~Socket() { close(descriptor_); }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  // Anyone can make a socket in /tmp, so this checks who listens on it.
  bool connect_to(pid_t pid) const {
    sockaddr_un address = {.sun_family = AF_UNIX};
    ("/tmp/.java_pid" + std::to_string(pid)).copy(address.sun_path, sizeof address.sun_path - 1);
    ucred peer = {};
    socklen_t size = sizeof peer;
    return connect(descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
           getsockopt(descriptor_, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == pid;
  }

  std::string exchange(const std::string& request) const {
    send(descriptor_, request.data(), request.size(), MSG_NOSIGNAL);
    std::string reply;
    std::array<char, 16384> buffer = {};
    for (ssize_t size = 0; (size = read(descriptor_, buffer.data(), buffer.size())) > 0;) {
      reply.append(buffer.data(), size);
    }
    return reply;
  }

 private:
  int descriptor_;
};

std::ifstream open_in_proc(pid_t pid, const std::string& name) {
  return std::ifstream("/proc/" + std::to_string(pid) + "/" + name);
}

// The value of a line of /proc/PID/status, or nothing.
std::string process_status(pid_t pid, const std::string& key) {
  std::ifstream status = open_in_proc(pid, "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key + ":\t")) return line.substr(key.size() + 2);
  }
  return "";
}

bool has_loaded_bromo(pid_t pid) {
  std::ifstream maps = open_in_proc(pid, "maps");
  for (std::string line; std::getline(maps, line);) {
    const size_t end = line.find("/lib/server/libjvm.so");
    if (end == std::string::npos) continue;
    const size_t start = line.find('/');
    return is_bromo_home(line.substr(start, end - start));
  }
  return false;
}

bool handles_quit_signal(pid_t pid) {
  return (std::stoull("0" + process_status(pid, "SigCgt"), nullptr, 16) >> (SIGQUIT - 1) & 1) != 0;
}

}  // namespace

pid_t parse_pid(const std::string& text) {
  pid_t pid = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, pid).ptr != end || pid <= 0) {
    throw std::runtime_error("'" + text + "' is not a process id");
  }
  return pid;
}

bool is_ready_for_tools(pid_t pid) { return has_loaded_bromo(pid) && handles_quit_signal(pid); }

AttachedVm::AttachedVm(pid_t pid) : pid_(pid) {
  if (!is_running()) fail("does not exist");
  const std::string group = process_status(pid, "Tgid");
  if (group != std::to_string(pid)) fail("is a thread of process " + group);
  if (!open_in_proc(pid, "maps")) fail("belongs to another user");
  if (!has_loaded_bromo(pid)) fail("is not a Bromo VM");
  if (!handles_quit_signal(pid)) fail("is still starting, or runs with -Xrs");
  if (!Socket().connect_to(pid)) ask_to_listen();
}

std::string AttachedVm::ask(const std::array<std::string, 4>& request) const {
  std::string message = {'1', '\0'};
  for (const std::string& part : request) message += part.substr(0, part.find('\0')) + '\0';
  const Socket socket;
  bool is_connected = socket.connect_to(pid_);
  // A cleaner of /tmp may have removed the socket.
  if (!is_connected && is_ready_for_tools(pid_)) {
    ask_to_listen();
    is_connected = socket.connect_to(pid_);
  }
  const std::string reply = is_connected ? socket.exchange(message) : "";
  const size_t status_end = reply.find('\n');
  if (status_end == std::string::npos) fail("ended before it answered");
  std::string text = reply.substr(status_end + 1);
  if (!reply.starts_with("0\n")) throw Refused(text);
  return text;
}

bool AttachedVm::is_running() const {
  const std::string state = process_status(pid_, "State");
  return !state.empty() && state[0] != 'Z';
}

void AttachedVm::ask_to_listen() const {
  const std::string request = "/tmp/.attach_pid" + std::to_string(pid_);
  close(open(request.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  kill(pid_, SIGQUIT);
  const auto deadline = std::chrono::steady_clock::now() + kListenPatience;
  bool is_listening = false;
  while (!is_listening && is_running() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(kRetryPeriod);
    is_listening = Socket().connect_to(pid_);
  }
  unlink(request.c_str());
  if (is_listening) return;
  fail(is_running() ? "does not answer; it may run with -XX:+DisableAttachMechanism"
                    : "ended before it answered");
}

void AttachedVm::fail(const std::string& reason) const {
  throw std::runtime_error("process " + std::to_string(pid_) + " " + reason);
}

}  // namespace bromo
