/*
 * tests/e2e/test_help.py runs each example against a new daemon, so each makes what it needs.
 * `$ ` begins a command and `# ` a remark. Any other line is output, in which `...` stands for
 * anything. The test knows two remarks: NEEDS, and MANUAL_CLOCK.
 */
#include "client/ctl/help/examples.h"

#include <string.h>

#include "common/array.h"

/* clang-format off */
#define SHELL(command) "$ " command "\n"
#define RUN(words) SHELL("oozectl " words)
#define SAYS(output) output "\n"
#define NOTE(remark) "# " remark "\n"
#define NEEDS(hardware) NOTE("Needs " hardware ".")
#define MANUAL_CLOCK NOTE("With a daemon that was started with --clock manual:")

#define TEA RUN("timer start tea 3m")
#define CREDIT RUN("timer start credit 0 --persist --protected --metered --if-missing")
#define COIN RUN("timer add credit 3m --value 0.50") SAYS("added=180.000")
#define TITLE RUN("text set title \"Insert coin\" --at top")
#define LOGO RUN("picture set logo logo.png --at 20,20 --align top-left --size 64")
#define PANEL RUN("box set panel --at 200,100 --size 300x80")
#define HEALTH RUN("gauge set health 75 --at top-left")
#define POINTER RUN("pointer move p1 320,240")
#define GUARD RUN("cone set guard --at 100,200 --facing 0 --fov 70 --range 400 --show")
#define FENCE RUN("wall set fence 300,100 300,300")
#define THIEF RUN("target set thief --at 250,200 --radius 10")
#define GAME_SPACE RUN("space set game 320x240")

static const struct {
	const char *name;
	const char *lines;
} examples[] = {
{"", RUN("timer start tea 3m --at top-right --label Tea")
	NOTE("Start your game this way, and the timer is above it:") RUN("run -- ./my-game")
	NOTE("If nothing shows, type: oozectl doctor")},

{"timer start", RUN("timer start tea 3m --at top-right --label Tea")
	NOTE("A cooldown, which cannot be used again until it is ready:")
	RUN("timer start dash 2.5s --if-ready && echo dashed") SAYS("dashed")
	NOTE("An idle timer, which appears after 70 s without input:")
	RUN("timer start idle 90s --arm-on-input --reset-on-input --show-last 20s")
	NOTE("Until a time of day:") RUN("timer start closing @17:30")},
{"timer add", CREDIT COIN
	NOTE("With --once, a payment that is sent twice counts once:")
	RUN("timer add credit 3m --once payment-8841") SAYS("added=180.000")
	RUN("timer add credit 3m --once payment-8841") SAYS("added=0.000 repeated=yes")},
{"timer set", TEA RUN("timer set tea --color orange --at bottom-left")},
{"timer pause", TEA RUN("timer pause tea") RUN("timer get tea --field state") SAYS("paused")},
{"timer resume", RUN("timer start tea 3m --paused") RUN("timer resume tea")},
{"timer cancel", TEA RUN("timer cancel tea")},
{"timer get", RUN("timer start tea 3m --paused")
	RUN("timer get tea") SAYS("name=tea state=paused remaining=180.000 duration=180.000 ...")
	RUN("timer get tea --field text") SAYS("3:00")},
{"timer list", RUN("timer start p1/dash 30s") RUN("timer start p2/dash 30s")
	RUN("timer list 'p1/*'") SAYS("name=p1/dash state=running ...")},
{"timer hold", RUN("timer start idle 90s --reset-on-input")
	NOTE("The kiosk must not reset while a film plays:")
	RUN("timer hold idle -- mpv film.mp4")},
{"timer wait", RUN("timer start go 0.5s")
	RUN("timer wait go >/dev/null && echo Go!") SAYS("Go!")},
{"timer use", RUN("timer start blink 30s --charges 3")
	RUN("timer use blink") SAYS("charges=1") RUN("timer use blink") SAYS("charges=0")
	RUN("timer use blink || echo not ready") SAYS("not ready")},
{"timer run", CREDIT COIN
	NOTE("A run ends with its connection, so a script wants meter, or relay:")
	SHELL("{ echo timer run credit; ./my-game >&2; } | oozectl relay") SAYS("ok")},
{"activity", RUN("timer start idle 90s --arm-on-input --reset-on-input") RUN("activity")
	RUN("timer get idle --field state") SAYS("running")},

{"meter", CREDIT COIN RUN("meter credit --continue 20s -- ./my-game")},
{"takings list", CREDIT COIN RUN("takings list --since today --csv >takings.csv")},
{"takings total", CREDIT COIN
	RUN("takings total --since yesterday") SAYS("count=1 seconds=180.000 value=0.50")},
{"storage acknowledge", NOTE("Once you have checked the credit, after a damaged disk:")
	RUN("storage acknowledge") RUN("status --field storage") SAYS("ok")},

{"text set", RUN("text set title \"Insert coin\" --at top --size 8% --blink 1s")
	RUN("text set clock %H:%M --clock --at top-right")
	NOTE("A message that goes by itself:") RUN("text set note Saved --for 2s --fade 0.3s")},
{"text get", TITLE RUN("text get title --field text") SAYS("Insert coin")},
{"text list", TITLE RUN("text list") SAYS("name=title ...")},
{"text remove", TITLE RUN("text remove title")},
{"picture set", RUN("picture set logo logo.png --at bottom-right --size 15% --opacity 0.8")},
{"picture get", LOGO RUN("picture get logo") SAYS("name=logo x=20 y=20 width=64 height=64 ...")},
{"picture list", LOGO RUN("picture list") SAYS("name=logo ...")},
{"picture remove", LOGO RUN("picture remove logo")},
{"image set", RUN("image set logo logo.png") RUN("timer start dash 2.5s --icon logo")},
{"image list", RUN("image set logo logo.png") RUN("image list") SAYS("name=logo ...")},
{"image remove", RUN("image set logo logo.png") RUN("image remove logo")},
{"box set", NOTE("Dim the whole screen:") RUN("box set dim --size full --color 00000080")
	RUN("box set panel --size 300x80 --radius 12 --border 2")},
{"box get", PANEL RUN("box get panel") SAYS("name=panel x=50 y=60 width=300 height=80 ...")},
{"box list", PANEL RUN("box list") SAYS("name=panel ...")},
{"box remove", PANEL RUN("box remove panel")},
{"gauge set", RUN("gauge set health 75 --at top-left --color red --label Health")
	RUN("gauge set health 40")},
{"gauge get", HEALTH RUN("gauge get health --field text") SAYS("75%")},
{"gauge list", HEALTH RUN("gauge list") SAYS("name=health ...")},
{"gauge remove", HEALTH RUN("gauge remove health")},
{"gauge feed", SHELL("echo 40 | oozectl gauge feed volume --at bottom --label Volume")},

{"pointer move", RUN("pointer move p1 320,240 --color red") RUN("pointer move p1 50%,10%")},
{"pointer set", POINTER RUN("pointer set p1 --color blue --trail 1 --hide-after 3s")},
{"pointer get", POINTER RUN("pointer get p1") SAYS("name=p1 x=320 y=240 ...")},
{"pointer list", POINTER RUN("pointer list 'p*'") SAYS("name=p1 x=320 y=240 ...")},
{"pointer remove", POINTER RUN("pointer remove p1")},
{"device list", RUN("device list")},
{"device watch", NEEDS("a button to press, such as the coin switch")
	SHELL("sudo oozectl device watch") SAYS("code=KEY_5 name=...")},

{"cone set", GUARD NOTE("Let it look from side to side:")
	RUN("cone set guard --sweep -45:45 --period 4s")},
{"cone get", GUARD RUN("cone get guard") SAYS("name=guard x=100 y=200 facing=0 fov=70 range=400 ...")},
{"cone list", GUARD RUN("cone list") SAYS("name=guard ...")},
{"cone remove", GUARD RUN("cone remove guard")},
{"cone region", GUARD RUN("cone region guard --json >region.json")},
{"wall set", RUN("wall set pillar 300,180 340,180 340,220 300,220 --closed")},
{"wall add", FENCE RUN("wall add fence 400,100 400,300")},
{"wall list", FENCE RUN("wall list") SAYS("name=fence segments=1")},
{"wall remove", FENCE RUN("wall remove fence")},
{"wall load", SHELL("echo 300 100 300 300 | oozectl wall load fence -") SAYS("segments=1")
	NOTE("One layer of a Tiled map:")
	RUN("wall load level level.tmx --layer Walls") SAYS("segments=...")},
{"target set", GUARD THIEF RUN("sees guard thief") SAYS("visible=1")},
{"target list", THIEF RUN("target list") SAYS("name=thief ...")},
{"target remove", THIEF RUN("target remove thief")},
{"sees", GUARD FENCE RUN("sees guard 200,200 400,200") SAYS("visible=1,0")
	RUN("sees guard 400,200 --explain || echo safe")
	SAYS("visible=0 reason=blocked wall=fence segment=0") SAYS("safe")},

{"space set", GAME_SPACE NOTE("The middle of that game's picture, on any screen:")
	RUN("timer start dash 2.5s --space game --at 160,120 --size 32")},
{"space list", GAME_SPACE RUN("space list") SAYS("name=game ...")},
{"space remove", GAME_SPACE RUN("space remove game")},
{"watch", RUN("timer start tick 0.5s --repeat")
	RUN("watch tick --event timer.expired --count 1") SAYS("timer.expired name=tick")
	RUN("watch --event timer.expired --count 1 --exec 'echo $OOZE_NAME'") SAYS("tick")},
{"batch", SHELL("printf '%s\\n' 'timer start a 5s' 'timer start b 9s' | oozectl batch")
	SAYS("line=1 result=ok") SAYS("line=2 result=ok")},
{"relay", SHELL("echo timer start tea 3m | oozectl relay") SAYS("ok")},
{"clear", RUN("timer start p1/dash 30s") RUN("text set p1/name Blue") RUN("clear 'p1/*'")},
{"reload", NOTE("After a change to ooze.conf:") RUN("reload")},

{"run", RUN("run -- ./my-game --fullscreen")},
{"status", RUN("status") SAYS("output=... visible=... reason=...")},
{"doctor", NEEDS("a screen") RUN("doctor")},
{"selftest", NEEDS("a screen, with your program running on it") RUN("selftest")},
{"demo", RUN("demo")},
{"snapshot", TEA RUN("snapshot overlay.png")},
{"record", RUN("record film.png --fps 30 <frames.pam")},
{"clock advance", MANUAL_CLOCK TEA RUN("clock advance 1m")
	RUN("timer get tea --field text") SAYS("2:00")},
{"clock step", MANUAL_CLOCK TEA RUN("clock step 60")
	RUN("timer get tea --field text") SAYS("2:59")},
};
/* clang-format on */

const char *example_for(const char *name)
{
	for (size_t i = 0; i < ARRAY_LENGTH(examples); i++)
		if (strcmp(examples[i].name, name) == 0)
			return examples[i].lines;
	return "";
}
