// A client sends one request. The reply is a status on a line of its own, and then text. Only this
// process's own user, and root, may connect.
#include "service/tools/attach_listener.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "base/options.h"
#include "jdk/threads/life.h"
#include "service/tools/attach_operations.h"

namespace bromo {
namespace {

constexpr size_t kMaxRequestSize = 4 * kKB;
constexpr int kBadVersionStatus = 101;
constexpr timeval kClientTimeout = {.tv_sec = 30};

constinit std::atomic<int> listening_socket = -1;

std::string socket_path() { return fmt::format("/tmp/.java_pid{}", getpid()); }

bool is_trusted_user(uid_t user) { return user == geteuid() || user == 0; }

bool exists_for_trusted_user(const std::string& path) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0 && is_trusted_user(status.st_uid);
}

bool is_attach_requested() {
  const std::string name = fmt::format(".attach_pid{}", getpid());
  return exists_for_trusted_user(name) || exists_for_trusted_user("/tmp/" + name);
}

// The socket gets its name only once it is private and listening. Returns -1 on failure.
int open_socket() {
  const std::string draft = socket_path() + ".tmp";
  sockaddr_un address = {.sun_family = AF_UNIX};
  draft.copy(address.sun_path, sizeof address.sun_path - 1);
  unlink(draft.c_str());
  const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener < 0) return -1;
  if (bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      chmod(draft.c_str(), 0600) == 0 && chown(draft.c_str(), geteuid(), getegid()) == 0 &&
      listen(listener, SOMAXCONN) == 0 && rename(draft.c_str(), socket_path().c_str()) == 0) {
    return listener;
  }
  unlink(draft.c_str());
  close(listener);
  return -1;
}

bool is_trusted_client(int client) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  return getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         is_trusted_user(peer.uid);
}

std::optional<AttachRequest> read_request(int client, std::span<char> buffer) {
  for (size_t used = 0;;) {
    const ssize_t size = read(client, buffer.data() + used, buffer.size() - used);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return std::nullopt;
    used += size;
    if (auto request = parse_attach_request({buffer.data(), used})) return request;
  }
}

void send_reply(int client, const AttachReply& reply) {
  const std::string whole = fmt::format("{}\n{}", reply.status, reply.text);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t size = send(client, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(size, 0));
  }
}

AttachReply answer(Thread& thread, const AttachRequest& request) {
  if (request.version != "1") return {.status = kBadVersionStatus};
  const RunningScope running(thread);
  const HandleScope scope(thread);
  return run_attach_operation(thread, request.operation, request.arguments);
}

void serve_client(Thread& thread, int client) {
  if (!is_trusted_client(client)) return;
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(client, SOL_SOCKET, option, &kClientTimeout, sizeof kClientTimeout);
  }
  std::array<char, kMaxRequestSize> buffer = {};
  const std::optional<AttachRequest> request = read_request(client, buffer);
  if (request) send_reply(client, answer(thread, *request));
}

// Serves one socket, until `answer_attach_request` shuts it down for another.
void serve_clients(Thread& thread) {
  const SafeScope safe(thread);
  const int listener = listening_socket;
  while (listener == listening_socket) {
    const int client = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) {
      sleep(1);  // The process may be out of descriptors.
      continue;
    }
    serve_client(thread, client);
    close(client);
  }
  close(listener);
}

}  // namespace

bool answer_attach_request(Thread& thread) {
  if (options().disable_attach_mechanism || !is_attach_requested()) return false;
  // A cleaner of /tmp may have removed the socket since it was made.
  if (listening_socket >= 0 && exists_for_trusted_user(socket_path())) return true;
  const int listener = open_socket();
  if (listener < 0) return true;
  if (const int old = listening_socket.exchange(listener); old >= 0) shutdown(old, SHUT_RDWR);
  if (!start_service_thread(thread, "Attach Listener", serve_clients).ok()) {
    thread.take_exception();
    remove_attach_socket();
    close(listening_socket.exchange(-1));
  }
  return true;
}

void remove_stale_attach_socket() { unlink(socket_path().c_str()); }

void remove_attach_socket() {
  if (listening_socket >= 0) unlink(socket_path().c_str());
}

}  // namespace bromo
