# shellcheck shell=bash
# What the scripts share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# The Debian packages that building needs.
# shellcheck disable=SC2034  # The scripts use it.
toolchain=(clang-19 lld-19 cmake ninja-build python3 openjdk-17-jdk-headless libcli11-dev
  libcpp-httplib-dev libdeflate0 libfmt-dev libgtest-dev libxbyak-dev libxxhash-dev libzydis-dev)

# The exit status of a suite that cannot run here, and has said why.
# shellcheck disable=SC2034  # The scripts use it.
skipped=77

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
# shellcheck disable=SC2034  # The scripts use it.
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
