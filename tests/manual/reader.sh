# shellcheck shell=bash
# The shell in which test_headless.py types a page's commands. $SCRATCH is the test's own folder.
set -o pipefail

# The test owns the files that stand for the system's, and installs nothing.
sudo() { "$@"; }
apt-get() { command apt-get --simulate --no-install-recommends "$@" >/dev/null; }

eventually() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

# A second terminal: what runs there has a process group, and a log.
in_background() {
	: >"$SCRATCH/background.log"
	set -m
	(eval "$1") >>"$SCRATCH/background.log" 2>&1 &
	background=$!
	set +m
}

end_background() {
	kill -- "-$background"
	wait "$background" || true
}

has_printed() { grep -q "$1" "$SCRATCH/background.log"; }

paste_exports() {
	eventually has_printed '^export OOZE_SOCKET'
	eval "$(grep ^export "$SCRATCH/background.log")"
}

is_visible() { [ "$(oozectl --field visible status)" = yes ]; }

has_a_picture() { [ "$(oozectl --field shown picture list)" = yes ]; }

# The script may not have begun to wait yet, so a visitor comes as often as it takes.
visitor_leaves() {
	oozectl activity && oozectl clock advance 15s && has_printed '^The visitor has left'
}

start_a_metered_game() {
	in_background 'oozectl meter credit -- sleep 600'
	oozectl timer wait credit --until running --timeout 60s
}

says() { [ "$(oozectl --field text text get verdict)" = "$1" ]; }

# walk X Y: lead the thief there with the mouse.
walk() {
	oozectl pointer move main "$1,$2" --space level
	eventually has_arrived "$1" "$2"
}

has_arrived() { oozectl pointer get thief | grep -Eq "x=$1(\.0*)? y=$2(\.0*)? "; }

# The guards stand still, because the clock does.
play_the_stealth_game() {
	eventually has_arrived 90 450
	oozectl cone set guard/hall --at 150,450 --facing 180
	eventually says 'Caught!'
	oozectl cone remove 'guard/*'
	oozectl clock advance 5s
	walk 90 270
	walk 630 270
	walk 630 90
	oozectl pointer move main 870,90 --space level
	eventually says 'You have the diamond!'
	end_background
}

has_words() {
	[ -n "$(oozectl --field text text get "$1")" ]
}
