#!/bin/bash
# Cross-build the project for aarch64, and run the render and sight suites under qemu-user.
#
# It needs the packages in build-aux/packages/aarch64. The arm64 libraries come from the host's
# Debian sources, and are unpacked into a cache: none is installed, and root is not needed. fcft and
# libsystemd are left out, so this is also the test of a build without the optional libraries.
set -euo pipefail

top=$(dirname "$(dirname "$(readlink -f "$0")")")
build=$top/build-aarch64
triplet=aarch64-linux-gnu
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# The headers' own dependencies would bring in half a desktop, so only the libraries' are followed.
libraries=(libc6-dev libdrm2 libinput10 libevdev2 libuv1 libpixman-1-0 libpng16-16)
headers=(libdrm-dev libinput-dev libudev-dev libevdev-dev libuv1-dev libpixman-1-dev
	libbsd-dev libpng-dev zlib1g-dev check libsubunit-dev libsubunit0)
key=$(echo "$suite ${libraries[*]} ${headers[*]}" | sha256sum | cut -c1-16)
sysroot=${XDG_CACHE_HOME:-$HOME/.cache}/ooze/aarch64-$key

# An apt of our own, which shares only the host's sources and keys.
private_apt() {
	apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64 \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Debug::NoLocking=1 \
		-o Dir::State="$PWD/state" -o Dir::State::status="$PWD/state/status" \
		-o Dir::Cache="$PWD/cache" -o Dir::Etc::SourceList="$PWD/sources.list" \
		-o Dir::Etc::SourceParts=- "$@"
}

fetch_sysroot() (
	mkdir -p "$(dirname "$sysroot")"
	work=$(mktemp -d "$sysroot.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	mkdir -p state/lists/partial cache/archives/partial root
	touch state/status
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --format 'deb [arch=arm64] $(REPO_URI) $(RELEASE) main' \
		'Origin: Debian' 'Component: main' 'Identifier: Packages' | sort -u >sources.list
	private_apt update
	private_apt install --download-only --no-install-recommends -y "${libraries[@]}"
	private_apt download "${headers[@]}"
	for package in ./*.deb cache/archives/*.deb; do
		dpkg-deb -x "$package" root
	done
	find root -type l -lname '/*' | while read -r link; do
		ln -sfnr "root$(readlink "$link")" "$link"
	done
	mv -T root "$sysroot"
)

for tool in $triplet-gcc qemu-aarch64; do
	command -v "$tool" >/dev/null && continue
	echo "$tool is missing; install: $(xargs <"$top/build-aux/packages/aarch64")" >&2
	exit 1
done
[ -d "$sysroot" ] || fetch_sysroot
[ -x "$top/configure" ] || autoreconf -i "$top"

export PKG_CONFIG=pkg-config PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_PATH=
export PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig:$sysroot/usr/share/pkgconfig
mkdir -p "$build"
cd "$build"
[ -f Makefile ] || "$top/configure" -q --host=$triplet --enable-werror --with-check \
	--without-fcft --without-systemd CC="$triplet-gcc --sysroot=$sysroot" CFLAGS=-O2

suites=(goo render-frames render-geometry sight-cases sight-properties sight-slices)
make -s all "${suites[@]/#/tests/unit/}"
status=0
for name in "${suites[@]}"; do
	qemu-aarch64 -L "$sysroot" "tests/unit/$name" || status=1
done
exit $status
