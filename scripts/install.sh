#!/bin/sh
# Builds libbayora and installs it, with its headers and its pkg-config and CMake files, under a prefix.
set -eu

if [ $# -ne 1 ]; then
    echo "usage: $0 PREFIX    (such as ~/.local or /usr/local)" >&2
    exit 2
fi
prefix=$1
root=$(cd -P "$(dirname "$0")/.." && pwd)
built=${CARGO_TARGET_DIR:-$root/target}/release

cargo build --release --locked --manifest-path "$root/Cargo.toml" --package bayora-ffi

version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
abi=$(sed -n 's/^#define BAYORA_ABI_VERSION //p' "$root/include/bayora.h")
case $(uname) in
    Darwin) link=libbayora.dylib soname=libbayora.$abi.dylib ;;
    *) link=libbayora.so soname=libbayora.so.$abi ;;
esac

install -d "$prefix/include" "$prefix/lib/pkgconfig" "$prefix/lib/cmake/bayora"
install -m 644 "$root/include/bayora.h" "$root/include/bayora.hpp" "$prefix/include"
install -m 644 "$built/libbayora.a" "$prefix/lib"
install -m 755 "$built/$link" "$prefix/lib/$soname"
ln -sf "$soname" "$prefix/lib/$link"
for file in pkgconfig/bayora.pc cmake/bayora/bayoraConfig.cmake cmake/bayora/bayoraConfigVersion.cmake; do
    sed "s/@VERSION@/$version/; s/@SONAME@/$soname/" "$root/packaging/${file##*/}" >"$prefix/lib/$file"
done
echo "installed libbayora $version under $prefix"
