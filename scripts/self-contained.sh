# shellcheck shell=bash
# Sourced by scripts/package: links residue so that it needs only the C and C++ runtimes.

libraries=/usr/lib/$(gcc -print-multiarch)
# Linked in. libcrypto must be: a bundled copy would also be given to the system's libimobiledevice.
linked_libraries=(archive brotlicommon brotlidec bz2 crypto lz4 lzma png16 z zstd)
# Shipped in lib/residue: those that need no other library, and that libimobiledevice has no use for.
bundled_libraries=()
for name in jemalloc jpeg pcre2-8 sqlite3 utf8proc webp; do
  bundled_libraries+=("$(objdump -p "$libraries/lib$name.so" | awk '$1 == "SONAME" { print $2 }')")
done

# Prints the options for `swift build`, one a line.
self_contained_options() {
  local folder=$PWD/.build/self-contained archives=() name
  rm -rf "$folder" && mkdir -p "$folder"
  for name in "${linked_libraries[@]}"; do archives+=("$libraries/lib$name.a"); done
  # The linker looks here first, and finds under each library's name a script that lists all the archives.
  for name in "${linked_libraries[@]}" png; do echo "GROUP(${archives[*]})" >"$folder/lib$name.a"; done
  for name in libarchive libbrotlicommon libbrotlidec libcrypto libpng; do
    sed "s|^libdir=.*|libdir=$folder|" "$(pkg-config --path $name)" >"$folder/$name.pc"
  done
  # Nothing unwinds through the program's own frames, and the tables for that are 2.9 MB. Only lld can drop them.
  echo 'SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;' >"$folder/sections.ld"
  # --icf=all merges identical functions, which is safe as long as our code compares no function pointers or key paths.
  # shellcheck disable=SC2016 # The loader expands it.
  printf '%s\n' --pkg-config-path "$folder" -Xswiftc -use-ld=lld -Xlinker "--script=$folder/sections.ld" \
    -Xlinker --icf=all -Xlinker --no-export-dynamic \
    -Xlinker '-rpath=$ORIGIN/../lib/residue'
}

# Prints the options that make allocation and reference counts cheaper, one a line. See ARCHITECTURE.md.
speed_options() {
  local object=$PWD/.build/reference_counts.o name
  mkdir -p .build
  gcc -O2 -fPIC -Wall -Werror -c scripts/packaging/reference_counts.c -o "$object"
  printf '%s\n' -Xlinker "$object" -Xlinker -ljemalloc -Xswiftc -enforce-exclusivity=unchecked -debug-info-format none
  for name in retain retain_n release release_n; do printf '%s\n' -Xlinker "--wrap=swift_$name"; done
}

# Copies the notices of everything that is linked in or bundled to the given folder.
collect_notices() {
  local folder=$1 file package toolchain
  mkdir -p "$folder"
  for file in $(printf 'lib%s.a ' "${linked_libraries[@]}") "${bundled_libraries[@]}"; do
    package=$(dpkg-query -S "*/${libraries##*/}/$file" | cut -d: -f1)
    cp -L "/usr/share/doc/$package/copyright" "$folder/${package%-dev}.txt"
    dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package"
  done | uniq >"$folder/VERSIONS.txt"
  # Debian's notices refer to these texts by their path.
  grep -hoE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$folder"/*.txt | sort -u | while read -r file; do
    cp -L "$file" "$folder/"
  done
  toolchain=$(swift_resources)
  file=$toolchain/../../share/swift/LICENSE.txt
  [[ -f $file ]] || file=/usr/share/doc/swiftlang/copyright
  cp "$file" "$folder/swift.txt"
  swiftc --version 2>/dev/null | head -n 1 >>"$folder/VERSIONS.txt"
  { cat NOTICE && printf '\nThis software is based in part on the work of the Independent JPEG Group.\n'; } >"$folder/NOTICE.txt"
}
