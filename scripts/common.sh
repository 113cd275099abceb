# shellcheck shell=bash
# Sourced by the other scripts. It leaves them in the repository's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

if [[ $(uname) == Darwin ]]; then
  # Homebrew keeps these two out of the default search path.
  PKG_CONFIG_PATH=$(brew --prefix)/opt/libarchive/lib/pkgconfig:$(brew --prefix)/opt/sqlite/lib/pkgconfig
  export PKG_CONFIG_PATH
fi

# Builds .build/release/residue. On Linux it carries the Swift runtime, so it runs without a toolchain.
build_release() {
  scripts/setup build
  local options=(-c release --product residue)
  [[ $(uname) == Darwin ]] || options+=(--static-swift-stdlib)
  swift build "${options[@]}" >&2
}
