ooze-pngview(1)

# NAME

ooze-pngview - show a picture above a full-screen program, as pngview did

# SYNOPSIS

*ooze-pngview* [*-a* _ALPHA_] [*-b* _RGBA_] [*-c* _RGB_] [*-l* _LAYER_] [*-x* _X_] [*-y* _Y_] [*-t* _MS_] [*-n*] [*-d* _N_] _FILE_

# DESCRIPTION

*ooze-pngview* has *oozed*(8) show a PNG, JPEG, GIF, WebP or SVG, pixel for pixel, for as long
as the process lives. An animation plays. The picture goes however the process ends, also by SIGKILL,
and comes back after a restart of the daemon. A _FILE_ of *-* is standard input,
and any word after it is ignored.

Its flags are those of pngview from raspidmx, so a script that used that program
needs only the new name.

# OPTIONS

*-a* _ALPHA_
	From 0, invisible, to 255, the default.

*-b* _RGBA_
	A colour for the rest of the screen, as four hex digits. The default is
	0x000F, opaque black, and 0 is none. It lies at layer 0, or under the picture
	if that is lower.

*-c* _RGB_
	Give every pixel this colour, such as 0xFF0000, and keep its transparency.

*-l* _LAYER_
	Higher is drawn above lower; the default is 1. It is the _z_ of everything
	else that ooze draws, and all of that is above the program.

*-x* _X_, *-y* _Y_
	The picture's left and top edges, in pixels. Without one, it is centred that
	way.

*-t* _MS_
	End after this many milliseconds. 0, the default, never does.

*-n*
	Take no keys. Otherwise, in the foreground of a terminal, Esc quits, W, A, S
	and D move the picture, and + and - change the step.

*-d* _N_
	Ignored. The daemon's configuration chooses the display.

# EXIT STATUS

0 when it was shown, 2 for a bad flag or file, 4 if there is no daemon, and 5 if
the picture is too large or is refused.

# ENVIRONMENT

*OOZE_SOCKET*
	The daemon's socket.

# EXAMPLE

```
ooze-pngview -b 0 -l 3000 -x 600 -y 8 battery-50.png &
```

# SEE ALSO

*oozectl*(1), *oozed*(8)
