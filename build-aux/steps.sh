# shellcheck shell=bash
# What quickstart, run-tests and build-tree share. The working directory is the top of the source.

logs=$PWD/build/logs
mkdir -p "$logs"

say() { echo "$*" >&2; }

die() {
	say "quickstart: $*"
	exit 1
}

# logged TITLE NAME COMMAND...: run it with its output in a log, saying now and then how far it is.
logged() {
	local title=$1 log=$logs/$2.log start=$SECONDS job next=20
	"${@:3}" >"$log" 2>&1 </dev/null &
	job=$!
	while kill -0 $job 2>/dev/null; do
		sleep 0.2
		((SECONDS - start >= next)) || continue
		say "  $title, $((SECONDS - start)) s: $(tail -n1 "$log" | cut -c1-70)"
		next=$((next + (next < 60 ? 20 : 60)))
	done
	wait $job
}

# step TITLE NAME COMMAND...: the same, for a step that nothing can follow if it fails.
step() {
	say "$1..."
	logged "$@" && return
	tail -n 40 "$logs/$2.log" >&2
	die "$1 failed; the whole log is $logs/$2.log"
}

# Sets $sudo to what must stand before a command that needs root, and asks for the password now.
become_root() {
	sudo=()
	((EUID != 0)) || return 0
	sudo=(sudo)
	sudo true || die "that needs root, and sudo did not give it; run this again as root"
}

apt_get() {
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@"
}

# shellcheck disable=SC2016 # dpkg-query expands this
is_installed() { [ "$(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

install_packages() {
	apt_get update || true # one unreachable source need not matter
	apt_get install -y --no-install-recommends "$@"
}

# need_packages LIST...: install what is missing of those lists in build-aux/packages.
need_packages() {
	local wanted missing
	wanted=$(cd build-aux/packages && cat "$@" | sed '/^#/d; /^$/d' | sort -u)
	if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
		say "This is not Debian. Install your system's equivalents of these, if it lacks them:"
		xargs <<<"$wanted" | fold -sw 78 >&2
		return
	fi
	# shellcheck disable=SC2016 # dpkg-query expands these
	mapfile -t missing < <(comm -23 <(echo "$wanted") \
		<(dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u))
	((${#missing[@]})) || return 0
	say "These packages are missing: ${missing[*]}"
	become_root
	step "Installing them" packages install_packages "${missing[@]}"
}

# configure_tree FOLDER OPTION...: a tree that is configured already keeps its options, and is
# configured again only if it lacks one of these.
configure_tree() {
	local given=() option lacking=()
	[ -x configure ] || autoreconf -i || return
	[ ! -f "$1/Makefile" ] || eval "given=($("$1/config.status" --config))"
	for option in "${@:2}"; do
		[[ " ${given[*]} " = *" $option "* ]] || lacking+=("$option")
	done
	[ -f "$1/Makefile" ] && ((${#lacking[@]} == 0)) && return
	(mkdir -p "$1" && cd "$1" && ../configure "${given[@]}" "${lacking[@]}")
}

build_tree() { configure_tree "$@" && make -C "$1" -j"$(nproc)"; }
