# shellcheck shell=bash
# Sourced by the other scripts. It leaves them in the repository's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

if [[ $(uname) == Darwin ]]; then
  # Homebrew keeps these two out of the default search path.
  for keg in libarchive sqlite; do
    PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$(brew --prefix)/opt/$keg/lib/pkgconfig
  done
  export PKG_CONFIG_PATH
fi

# shellcheck disable=SC2034 # For the scripts that source this one.
cache=${XDG_CACHE_HOME:-$HOME/.cache}

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# Prints the path of the toolchain's lib/swift.
swift_resources() { swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p'; }

# Builds .build/release/residue. On Linux it carries the Swift runtime, so it runs without a toolchain.
# Options go to `swift build`.
# shellcheck disable=SC2120
build_release() {
  scripts/setup build
  local options=(-c release --product residue)
  if [[ $(uname) != Darwin ]]; then
    options+=(--static-swift-stdlib)
    # GNU's linkers warn of Foundation's own call to mktemp. lld, which swift.org's toolchains include, does not.
    [[ ! -x $(swift_resources)/../../bin/ld.lld ]] || options+=(-Xswiftc -use-ld=lld)
  fi
  swift build "${options[@]}" "$@" >&2
}

step() { printf '\n== %s (%d s in)\n' "$1" $SECONDS; }

# Runs a command that must exit with the given status.
expect_exit() {
  local status=0 output
  output=$("${@:2}" 2>&1) || status=$?
  [[ $status == "$1" ]] || { printf '%s\n' "$output" "exit $status, not $1: ${*:2}" && exit 1; }
}
