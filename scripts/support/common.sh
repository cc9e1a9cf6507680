# shellcheck shell=bash disable=SC2034  # The scripts use the variables.
# What the scripts share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
host=/usr/lib/jvm/java-17-openjdk-amd64

# The Debian packages that building needs.
toolchain=(clang-19 lld-19 cmake ninja-build python3 openjdk-17-jdk-headless libcli11-dev
  libcpp-httplib-dev libdeflate0 libfmt-dev libgtest-dev libxbyak-dev libxxhash-dev libzydis-dev)

# The exit status of a suite that cannot run here, and has said why.
skipped=77

# skip REASON
skip() {
  echo "$1" >&2
  exit "$skipped"
}

# refuse LINE...: for bad arguments.
refuse() {
  printf '%s\n' "$@" >&2
  exit 2
}

# fail LINE...
fail() {
  printf '%s\n' "FAIL $1" "${@:2}"
  exit 1
}

# wait_for_all PID...: fails if any of them does.
wait_for_all() {
  local job status=0
  for job in "$@"; do wait "$job" || status=1; done
  return "$status"
}

# Installs those of the Debian packages that are missing.
need_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so the equivalents of these packages must be there: $*" >&2
    return
  fi
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# What the sanitizers and libFuzzer need besides. llvm-19 has the program that names stack frames.
sanitizers=(libclang-rt-19-dev llvm-19)

# build_preset PRESET [TARGET...]: the VM, and those targets.
build_preset() {
  build_targets "$1" all "${@:2}"
}

# build_targets PRESET TARGET...
build_targets() {
  local preset=$1
  shift
  if [[ ! -f $root/build/$preset/build.ninja ]]; then
    cmake -S "$root" --preset "$preset" --log-level=WARNING >/dev/null
  fi
  cmake --build "$root/build/$preset" --parallel "$(nproc)" --target "$@"
}
