ooze-window(1)

# NAME

ooze-window - show the ooze overlay in a Wayland or X11 session, or in a preview

# SYNOPSIS

*ooze-window* [*--screen* _NAME_] [*--connector* _NAME_] [*--hide-cursor*] [*--no-pointer*]

*ooze-window --preview* [_options_] [*--* _COMMAND_...]

# DESCRIPTION

*ooze-window* shows what *oozed*(8) draws, above every other window. It takes
only the touches and clicks that a pressable, a modal or a frozen game asks for.
It needs no display plane and no privilege. Start it in the session,
as the session's user, who must be in the group *ooze-draw* or *ooze*. It waits
for the daemon, and comes back when the daemon restarts. If either of them stops
or hangs, the program underneath has its input back after 3 seconds.

It uses Wayland if *WAYLAND_DISPLAY* is set, and otherwise X11. A Wayland
compositor must have layer-shell, as sway and labwc do. On X11 the overlay is
translucent under a compositing manager, and has hard edges without one. Without
one, a window also ends a game's page flips, so the daemon uses a plane if it can.

With *--preview* it is an ordinary window, whose mouse moves the pointer *main*.
If no daemon is running it starts a private one, and prints the line that points
*oozectl*(1) at it. A preview never takes the overlay from a real screen.

# OPTIONS

*--screen* _NAME_
	Shows this *[screen]* of *ooze.conf*(5), and not the main one. Run one
	*ooze-window* for each screen, each with its *--connector*.

*--connector* _NAME_
	The monitor, as the session names it: *HDMI-A-1* under Wayland is often
	*HDMI-1* under X11. The default is the first, or X11's primary one.

*--hide-cursor*
	On X11, hide the session's own cursor for as long as this runs.

*--no-pointer*
	The cursor of X11, or of a preview, does not move the pointer *main*.

*--socket* _PATH_
	The daemon's socket.

*--help*, *--version*
	Print that, and exit.

# OPTIONS OF A PREVIEW

*--preview*
	Open an ordinary window, in place of one above the session.

*--size* _WxH_
	The window's first size. The default is the backdrop's, or 1280x720. The
	overlay's screen is as large as the window. A size that is larger than the
	desktop is kept for the screen, and shown scaled down in a fixed window.

*--backdrop* _FILE_
	A PNG or JPEG to show beneath the overlay, such as a screenshot of the game.

*--private*
	Start a private daemon even if one is running. It opens no device, and its
	timers, persistent ones too, end with the preview.

*--config* _FILE_
	The same, with _FILE_ as its *ooze.conf*(5). It is reloaded whenever it, or
	a file in _FILE.d_, is saved.

*--* _COMMAND_...
	Run _COMMAND_ with *OOZE_SOCKET* set, and end when it does.

# ENVIRONMENT

*OOZE_SOCKET*
	The socket's path, unless *--socket* gives one.

*OOZE_DAEMON*
	The program to start as a private daemon. The default is the *oozed* beside
	*ooze-window*, or the one on *PATH*.

# FILES

_/etc/xdg/autostart/ooze-window.desktop_
	Starts it in a desktop that runs autostart entries.

_/usr/lib/systemd/user/ooze-window.service_
	Starts it with _graphical-session.target_, after *systemctl --user enable
	ooze-window*.

# EXIT STATUS

0 when the session ends, the preview is closed, or a signal asks; 1 after an
error; 2 for a wrong option; 3 if this session can never show the window. With
_COMMAND_, its status.

# SEE ALSO

*oozed*(8), *oozectl*(1), *ooze.conf*(5)
