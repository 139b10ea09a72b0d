ooze.conf(5)

# NAME

ooze.conf - configuration of the ooze overlay daemon

# SYNOPSIS

_/etc/ooze/ooze.conf_++
_/etc/ooze/ooze.conf.d/\*.conf_

# DESCRIPTION

*oozed*(8) needs no configuration. It reads _ooze.conf_ if that exists, then the
drop-in files in byte order of their names, then each *--set*. With *--config*
_FILE_ it reads _FILE_, which must exist, and _FILE.d/\*.conf_. A heading may
appear again later, and the keys given there replace the earlier ones.

*oozed --check-config* reports the first fault, with its file and line. SIGHUP
and *oozectl reload* read everything again. The daemon works on meanwhile, with
the settings that it had, and *reload* returns once the new ones apply. If there
is a fault, the daemon logs it and keeps the old settings, and *reload* prints it.

A fault stops the daemon from starting, unless it is one of these mistakes, which
spoil only their own section. At a start they are logged, and the daemon runs:

- A font that is not installed.
- A timer, text, picture, box or gauge that the daemon would refuse to make.
- A button's or a rule's request that would always be refused, such as one that names an
  unknown style, or restarts a protected *[timer]* without *force*.
- A button or a rule whose request has *value*, and either has *once* too, or names no
  *[timer]* that has *persist*.
- A button on a *[device]* that has *ignore*.
- A key that has no effect where it stands, such as *timer* with neither *when* nor
  *{time}*, *at* with *in*, or a key of a *[device]* whose devices a later one matches too.
  If the heading of a timer, text, picture, box or gauge appears again, only the keys
  under the last one are checked for this.

*--set* _SECTION.KEY=VALUE_ takes its value as it is, with no quoting and no
comment. A section's name follows its kind after a dot:

	oozed --check-config --set display.rotate=90 --set pointer.main.trail=1

# SYNTAX

A file is UTF-8 text of up to 1 MiB, in lines of up to 64 KiB. Each line is a
*[heading]*, one _key_ *=* _value_, or a bare _key_, which means *yes*. A
byte-order mark, any line ending, blank lines, blanks around words, and the
letter case of kinds and keys make no difference. Names keep their case.

A line that begins with *#* or *;* is a comment. A comment can also follow a
value: it begins at a blank and *;*, or at a *#* that has a blank on both sides.
So *#ff0000* and *Player #1* are values.

A value in double quotes is kept exactly. In it, *\\\\*, *\\"* and *\\n* stand
for a backslash, a quote and a line break.

What could mean two things is refused: two keys on one line, one key with two
values under the same heading, or a line that is not UTF-8.

Durations, points, sizes, colours and names are written as VALUES in
*ooze-protocol*(7) describes.

# [display]

*output* = *auto*|*drm*|*fbdev*|*primary*|*window*|*headless*
	Where to draw; the same as *--output*. *auto*, the default, moves between
	an overlay plane and the framebuffer as programs come and go. *primary*
	takes the whole screen, and locks other programs out. *window* opens no
	display device, and waits for *ooze-window*(1), which *auto* also prefers.

*size* = _W_*x*_H_
	The size to assume while there is no display; the same as *--size*.
	The default is 1920x1080.

*card* = _CARD_
	A path, a name such as *card1*, or a driver's name. By default the card is
	chosen by what it can do.

*connector* = _NAME_
	The screen to draw on, such as *HDMI-A-1*.

*framebuffer* = _PATH_
	The device for the *fbdev* output.

*rotate* = *0*|*90*|*180*|*270*
	Turns the picture clockwise by so many degrees, for a monitor that is
	mounted on its side.

*aspect* = _W_*:*_H_
	The monitor's shape before rotation, such as *4:3*, when its pixels are not
	square.

*safe-area* = _N_*%*
	The share of each side that timers at an anchor keep clear of.

*crop* = *auto*|*none*|_X,Y X,Y_
	Spares a small computer's memory bandwidth. With *auto* the plane covers only
	what is shown, in steps of a quarter of the screen's sides. Two corners, top
	left and bottom right, confine the overlay to that rectangle. The default is
	*auto* on a Raspberry Pi, and *none* elsewhere.

*take-master* = *yes*|*no*
	Takes control of the card for a moment when no program has it. This can make
	a program fail to start, so it suits only machines that run no KMS program.
	The default is *no*.

# [screen NAME]

Another screen, such as a cabinet's marquee. There may be four. It takes the keys
of *[display]*, which is the screen *main*, and shows what has *screen=*_NAME_.

Name its monitor with *connector*, *card* or *framebuffer*; the main screen then
leaves that alone. With none of them it waits for *ooze-window --screen* _NAME_.
A second monitor of the game's card is lit once a program lends it, as under
*oozectl run*. Where no program uses the screen, it is black beneath what is drawn.

# [limits]

*memory* = _SIZE_
	The most memory that clients can make the daemon hold, such as *128M* or
	*1.5G*, and at least *32M*. The default is a quarter of the machine's, and at
	least 128 MiB. From three quarters of it on, a request that adds something is
	answered *limit*; coins are still taken. The daemon lowers the budget to stay
	under its cgroup's limit, which the unit sets with *MemoryMax=50%*, and logs
	that.

# [storage]

*volatile* = *yes*|*no*
	Allows persistent timers although the state directory is in RAM, as it is
	under a Raspberry Pi's read-only overlay. Credit and takings are then lost
	at each boot. The default is *no*.

# [books]

*day-starts* = _HH:MM_
	When a day of the takings and the usage begins, so that a night is not
	split. The default is 00:00.

*currency* = _CODE_
	Such as *EUR*. A value with more decimals than the currency has is refused,
	and totals are written with that many.

*csv* = *comma*|*semicolon*
	With *semicolon*, *--csv* writes semicolons, decimal commas and a byte-order
	mark, for a spreadsheet in a language that has decimal commas.

# [pointer NAME]

The keys are the options of *pointer set* in *oozectl*(1), except *owned*.
Devices move the pointer *main* unless a *[device]* section names another. A
pointer is not drawn until something moves it.

# [device NAME]

Says what to do with the input devices that match. If several sections match a
device, only the last one counts. *oozectl device list* shows the result.

*match* = _PATTERN_
	Required. A shell pattern that must match the whole of the device's name,
	its _vendor_*:*_product_ in hexadecimal, or its port, in any letter case.
	The port is the kernel's physical path; udev's ID_PATH matches too.

*pointer* = _NAME_|*none*
	The pointer that it moves; the default is *main*. With *none* it moves
	nothing, but still counts as input, and its buttons work. Naming a pointer
	for a joystick makes its first two axes a position on the screen, which suits
	light guns that call themselves joysticks.

*accel* = *adaptive*|*flat*
	With *adaptive*, the default, a faster motion goes farther. With *flat*, one
	count of the device is 1 + *speed* pixels. A device that libinput does not
	take, such as a spinner, is always flat.

*speed* = _N_
	From -1 to 1; the default is 0.

*calibration* = _A B C D E F_|*0*|*90*|*180*|*270*
	Maps the device to the screen as its viewer sees it, both measured from 0 to
	1: x' = _A_ x + _B_ y + _C_ and y' = _D_ x + _E_ y + _F_. An angle stands for
	the matrix that suits a panel on a display with that *rotate*.

	Only one mapping is ever applied to positions: this key, or else udev's
	LIBINPUT_CALIBRATION_MATRIX, or else the display's *rotate*.

	Relative motion is turned and scaled by this key alone, without _C_ and _F_.

*dead-zone* = _N_*%*
	How far an absolute axis must move, as a share of its whole travel, from
	where it last counted as input. The default is 15% for sticks, and 1% for
	fingers and light guns.

*ignore*
	Does not open the device at all.

*forward*
	Grabs a pointing device, and repeats whatever is not kept from the program.
	On a plane or on fbdev, *pressable* objects need this. A mouse is repeated as
	an absolute pointer that is where the goo is, so that a program's clicks land
	under the goo. A touch panel or a gun gets a copy of itself. The daemon's user
	must be able to write _/dev/uinput_, which is to say that it can type: add it
	to the group *ooze-uinput*, and restart the daemon.

# [button NAME]

Makes a request once for each press of a key or button. Key repeat adds nothing,
and the program on the screen still gets the press.

*code* = _CODE_
	Required. The kernel's name, such as *KEY_5* or *BTN_SELECT*, or its number.
	*oozectl device watch* prints it.

	*KEY_1+KEY_2* is a chord, whose keys must be down together. *KEY_1 KEY_9 KEY_8*
	is a sequence, which any other key or a pause of 5 seconds starts again. Each
	may have 16 keys.

*hold* = _DURATION_
	The request is made only once the keys have been down for this long.

*request* = _REQUEST_
	Required. One line of *ooze-protocol*(7) that changes something. It cannot be
	a question, or need a connection as *timer hold*, *begin*, *image set* and
	*owned* do.

*device* = _NAME_|_PATTERN_
	The devices that a *[device]* section of this name matches; if there is no
	such section, a pattern as for *match*. By default, any device.

*debounce* = _DURATION_
	A press counts only if the switch had been open for this long. The default is
	*25ms*. The unit is required.

*virtual* = *yes*|*no*
	With *no*, presses on virtual devices are ignored, such as the copies that a
	remapper makes through uinput. The default is *yes*, because some GPIO
	drivers make virtual devices too.

*during* = _SCHEDULE_|*!*_SCHEDULE_
	Presses count only while that *[schedule]* is active, or with *!* while it is
	not.

# [schedule NAME]

Hours of the week, in local time, for *during* and for the events *schedule.began*
and *schedule.ended*. Both keys may repeat. A later section of the same name that
gives one replaces all its lines.

*hours* = [_DAYS_] [_FROM_*-*_TO_]
	Required. Such as *Mon-Fri 09:00-17:30*, *Sa,Su 10-12, 14-18*, *9am-5pm* or
	*daily*. Hours past midnight belong to the day on which they begin. Times
	that could be before or after noon, as in *9-5*, are refused.

*except* = _DATES_
	Days on which no hours begin: *2027-12-25*, *2027-08*, *2027-12-24 to
	2028-01-02*, or *25 Dec* for every year. Commas part several.

# [rule NAME]

Makes requests when an event happens. A rule on a schedule fires once for each
period, late if need be. A rule that changes a persistent timer ignores the events
that clients of the draw socket cause. Rules may cause rules, 8 deep.

*on* = _EVENT_ [_PATTERN_] [_FIELD_*=*_VALUE_]...
	Required. An event of *ooze-protocol*(7), a pattern for its name, and the
	fields that must match.

*request* = _REQUEST_
	Required. As for a button, but it may repeat, as *hours* does. The requests are
	one batch.

*count* = _N_
	Fires on every Nth event.

*within* = _DURATION_
	A longer gap between two events starts the count again.

*during* = _SCHEDULE_|*!*_SCHEDULE_
	At other times it neither fires nor counts.

# [style NAME]

The keys are the options of *timer start* in *oozectl*(1), except *owned*, *force*
and *if-ready*, and these looks of the other kinds: *outline-color*, *width*,
*justify*, *fit*, *smooth*, *radius*, *border*, *border-color* and
*overflow-color*. A timer takes a style with *style=*_NAME_. Text, pictures, boxes
and gauges do too, but take only the looks that they have. The styles *plain* and
*classic* are built in; a section named *classic* replaces that one.

*icon* = _FILE_
	In any section, a PNG, JPEG, GIF, WebP or SVG. It is a file if it has one of
	their endings, or begins with _/_, _./_ or _../_. A relative path starts from the
	folder of the configuration file. The daemon's user must be able to read it.

# [fonts]

Fonts to use without installing them. The section may be repeated. A relative path
starts from the folder of the configuration file. A reload finds new fonts, both
here and among those installed.

*file* = _FILE_
	A font file.

*folder* = _FOLDER_
	Every font in a folder, and in those beneath it.

# [timer NAME]

A timer that the daemon starts with, unless a persistent one of that name has
come back from disk. A reload starts the timers of new sections. A timer that exists
keeps its time, and has a changed *duration* from when input, *use* or *repeat* next
restarts it; one that runs to a time of day starts again at once. At a start or a
reload, it takes the section's looks, *max*,
*protected*, *metered*, *free*, *open-to-run* and *overtime*. The section takes the keys of a style, and:

*duration* = _DURATION_
	Required. It may be 0, for credit that a button adds to, or a time such as
	*@17:30*.

It cannot have a *space*, or an *icon* that is not a file, even from its style,
since clients make those after the daemon has started. Give them with *oozectl
timer set*.

# [text NAME], [picture NAME], [box NAME], [gauge NAME]

Something that is shown from the start. The keys are the options of *text set* and
its like in *oozectl*(1), except *owned* and *space*. A reload makes each anew, and
removes those whose sections have gone.

A section may also give only the looks of something that a client fills in, such
as the font of the kiosk's *idle/title*. Once a client has given it words, a value
or a timer that the section does not give, a reload keeps the client's options, and
changes only the section's own.

*protected* = *yes*|*no*
	Clients of the draw socket can only read it. The default is *yes* if it is
	*pressable*; if its *timer* is persistent, or has a name that ends in
	*/continue*; and for the whole of a panel that holds a *[timer]* or anything
	protected.

In place of *image*, a picture has one of:

*file* = _FILE_
	A picture file, found as an *icon* is. An animation plays, and an SVG is drawn at
	the size that it is shown.

*slides* = _FILE_...
	A slideshow, with *each* and *fade*. Put a path that has spaces in quotes.

# EXAMPLE

```
[timer credit]
duration = 0
persist
keep
expired-label = Insert coin

[button coin]
code = KEY_5
request = timer add credit 3m

[device trackball]
match = *Trackball*
accel = flat
```

The installed _ooze.conf_ has more, in comments.

# SEE ALSO

*oozed*(8), *oozectl*(1), *ooze-protocol*(7)
