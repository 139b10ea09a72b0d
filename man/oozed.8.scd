oozed(8)

# NAME

oozed - draw timers, text, pictures and more above a full-screen program

# SYNOPSIS

*oozed* [_options_]

# DESCRIPTION

*oozed* draws on a display plane of its own, above whatever program a kiosk or
an arcade cabinet runs, and takes requests on a Unix socket: see *oozectl*(1)
and *ooze-protocol*(7). Timers and sight work with no display at all.

It stays in the foreground and logs to standard error. It never runs a command,
never opens a path that came over the socket, and never logs keystrokes.

# OPTIONS

*--config* _FILE_
	Read _FILE_ in place of the usual configuration. See *ooze.conf*(5).

*--check-config*
	Read the configuration, report what is wrong with it, and exit.

*--set* _SECTION_._KEY_=_VALUE_
	Override one setting. It can be repeated.

*--socket* _PATH_
	Listen on _PATH_. A stale socket there is replaced; one that another daemon
	is serving is refused. A socket passed by systemd comes first.

*--draw-socket* _PATH_
	Also listen on _PATH_, for clients that may draw but never change credit.
	Beside the default socket there is always one, _/run/ooze/draw.sock_.

*--state-dir* _DIR_
	Keep persistent timers in _DIR_.

*--output* auto|drm|fbdev|primary|window|headless
	Where to draw. The default, *auto*, uses a plane above a KMS program and
	the framebuffer beside a console, and moves between them. *primary*
	takes the screen for itself, and locks other programs out. *window* opens no
	display device, and waits for *ooze-window*(1), which *auto* also prefers.

*--size* _WxH_
	The size of the overlay while there is no display.

*--no-input*
	Open no input device.

*--clock* real|manual
	With *manual*, time passes only by *oozectl clock*. It is for tests and
	recordings.

*--date* _DATE_
	The local date and time at which a manual clock starts. The default is now.

*--help*, *--version*
	Print that, and exit.

# HEAVY SCENES

A scene that is too heavy to draw loses frames. Requests, input, expiries and
the disk do not wait for it. In *oozectl status*, *drawing* is one of:

*ok*
	Drawing keeps up.

*slow*
	A frame has just taken more than 50 ms, or kept requests waiting for more
	than 16 ms. The daemon then draws nothing for half a second at most, to
	leave the processor to clients and to the program underneath.
	*dropped* counts the frames that were lost so, at 60 a second.
	The log has a warning, at most once a minute. Show fewer or smaller things.

*incomplete*
	Something is left out of the picture, and the log has a warning. Either the
	memory budget has no room to draw it, or the shown cones have more than
	250,000 edges. Show less, or raise *memory* in *[limits]*. What had no
	room is tried again every two seconds.

With *--clock manual* no frame is dropped: *oozectl clock* waits for each.

# SIGNALS

*SIGHUP*
	Read the configuration again. A bad file keeps the old settings. *oozectl
	reload* does the same, and says what is wrong.

*SIGTERM*, *SIGINT*
	Save the persistent timers, leave the screen, and exit.

# PROCESSES

Unless *--no-input* is given, the daemon starts a second process, *ooze-input*. It
gives grabbed input devices back to the program, also if the daemon dies, or
does not answer for 3 seconds. It ends with the daemon.

# UNITS

*oozed.service*, *oozed.socket*
	The daemon, as the user *oozed* in the groups *video* and *input*, with no
	capability and no network. It starts before logins and display managers,
	and again whenever it ends. To restart it when it hangs too, add
	*WatchdogSec=30s* with *systemctl edit oozed*.

*oozed-draw.socket*
	The draw socket, for the group *ooze-draw*. It starts and stops with
	*oozed.socket*.

*ooze-lease.socket*, *ooze-lease@.service*
	The helper that gets the daemon a plane above a program that knows nothing
	of ooze. It is off until *systemctl enable --now ooze-lease.socket*.

Without systemd, _/usr/share/ooze/batocera/ooze_ starts and supervises the
daemon.

# SECURITY

Every member of the group *ooze* may make any request, and so grant credit.

Members of *ooze-draw* use the draw socket. There, *takings*, *storage*,
*reload* and *clock* are denied, and so is anything that would create, change,
hold or run a persistent timer; *activity* passes those by. Timers of the
configuration, and those named _NAME_*/continue*, can only be read, or held if
they are idle timers. Its clients together get half of each limit on objects,
and 128 connections of their own.

The daemon can read keyboards, and with a lease it can read and blank the
screen. In the group *ooze-uinput*, which a device with *forward* needs, it can
also type.

*ooze-lease* copies a descriptor out of the program that owns the display. For
that it holds CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH, which makes it root in all
but name. It serves only the user *oozed*, one request at a time. It needs Linux
5.6, and _kernel.yama.ptrace_scope_ below 3. A program that calls
*ooze_lend_display*() does without it; see *libooze*(3).

# ENVIRONMENT

*OOZE_SOCKET*
	The socket's path, unless *--socket* gives one.

# FILES

_/etc/ooze/ooze.conf_, _/etc/ooze/ooze.conf.d/\*.conf_
	The configuration. None is needed.

_/run/ooze/ooze.sock_
	The socket: mode 0660, group *ooze*.

_/run/ooze/draw.sock_
	The draw socket, for the group *ooze-draw*.

_/run/ooze/lease.sock_
	The helper's socket.

_/var/lib/ooze/_
	Persistent timers and the books, in the SQLite database _ooze.db_ and its
	copy _mirror.db_. Read them, but do not write them.

_/usr/share/ooze/recipes/_
	Scripts for a museum kiosk, pay to play, and a four-player cabinet.

# EXIT STATUS

0 after SIGTERM or SIGINT, and for a good configuration with *--check-config*;
2 for a wrong option or configuration; 1 if it cannot listen on its socket.

# SEE ALSO

*oozectl*(1), *libooze*(3), *ooze.conf*(5), *ooze-protocol*(7), *ooze-window*(1)
