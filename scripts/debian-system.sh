# shellcheck shell=bash
# Sourced by the checks that need another Debian than this one. They need root, or sudo.

# Prints the path of a minimal system of the given release, which is made once and kept in the cache.
bare_debian() {
  local root=${cache:?}/residue-debian-$1 mirror
  if [[ ! -e $root.ready ]]; then
    # A Debian host's own mirror is used. On others debootstrap chooses.
    # shellcheck disable=SC2016 # apt expands it.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    mkdir -p "$cache"
    as_root rm -rf --one-file-system "$root"
    as_root debootstrap --variant=minbase "$1" "$root" ${mirror:+"$mirror"} >"$root.log" 2>&1 || {
      tail "$root.log" >&2
      exit 1
    }
    touch "$root.ready"
  fi
  echo "$root"
}

# Runs a command in such a system. /proc is mounted for it alone, since the loader finds bundled libraries by it.
inside() {
  as_root unshare --mount-proc --root "$1" /usr/bin/env -i PATH=/usr/sbin:/usr/bin HOME=/root \
    DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# Prints the path of a system with more packages, which is kept too. Usage: debian_with RELEASE NAME PACKAGE...
debian_with() {
  local root=$cache/residue-$2 bare
  if [[ ! -e $root.ready ]]; then
    # A command substitution does not inherit `set -e`.
    bare=$(bare_debian "$1") || exit
    as_root rm -rf --one-file-system "$root"
    as_root cp -a "$bare" "$root" || exit
    inside "$root" apt-get update -qq >&2 || exit
    inside "$root" apt-get install -qq --no-install-recommends "${@:3}" >/dev/null || exit
    touch "$root.ready"
  fi
  echo "$root"
}
