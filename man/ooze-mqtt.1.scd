ooze-mqtt(1)

# NAME

ooze-mqtt - connect a cabinet to an MQTT broker, or list the cabinets on one

# SYNOPSIS

*ooze-mqtt* [*--config* _FILE_] [*--list*]

# DESCRIPTION

*ooze-mqtt* publishes what *oozed*(8) knows to an MQTT 5 broker, and takes
notices and requests from it. Home Assistant finds the cabinet by itself. The
unit *ooze-mqtt.service* runs it once _/etc/ooze/mqtt.conf_ exists.

While the broker or the daemon is down it keeps trying, at most 30 s apart, and
logs the cause once.

# OPTIONS

*--config* _FILE_
	The settings. The default is _/etc/ooze/mqtt.conf_.

*--list*
	Print a table of the cabinets on the broker. One that is offline, is not
	visible, or whose storage is not *ok* needs attention, and is marked with !.

*--version*, *--help*
	Print that, and exit.

# SETTINGS

The file has the syntax of *ooze.conf*(5), and one section, *[mqtt]*. Restart the
unit after a change.

*host*
	The broker's name or address. It is required. Any but _localhost_, _::1_ and
	_127.x.x.x_ is reached through TLS, and must be named in its certificate.

*port*
	The default is 8883 with TLS, and 1883 without.

*name*
	The cabinet's name in topics: up to 64 of A to Z, a to z, digits, - and \_.
	The default is the user, if that is such a name, or else the machine's name.
	Two cabinets with one name keep disconnecting each other.

*user*
	With a *password-file*, the default is the name.

*password-file*
	Its first line is the password.

*ca-file*
	The authorities that may sign the broker's certificate. The default is
	_/etc/ssl/certs/ca-certificates.crt_. Giving it turns TLS on for loopback too.

*credit*
	With *yes*, payments are taken from *request*. The default is *no*.

*state-dir*
	Where it notes how far the books have been sent. The default is
	*$STATE_DIRECTORY*, or else _/var/lib/ooze-mqtt_.

# TOPICS

They are under _ooze/NAME/_. JSON is as *oozectl --json* gives it.

*availability*
	*online* or *offline*, retained. It is *offline* whenever the daemon does not
	answer. *online* is renewed every 30 s, and expires after 100 s.

*status*, *timer/*_TIMER_
	JSON, retained, for the daemon and for each configured or persistent timer.
	They are updated after each event, and every 30 s. In a timer's name, +, #
	and % are written as %2B, %23 and %25.

*summary*
	JSON, retained: _credit_ (the seconds on all persistent timers), _playing_,
	_game_, and today's _takings_ (as text, so that it is exact) and _visits_.

*takings*, *usage*
	Each row as JSON, at least once, and first in order of _id_. After an outage
	some rows may come again, so keep them by _id_.

*sent/takings*, *sent/usage*
	The bridge's own place in the books, retained. A broker that is killed comes
	back with the place that it last saved, and gets the later rows again. To
	have every row again, stop the bridge and retain *0* there.

*event*
	Each event as JSON. Those of an outage are not sent later.

*notify*
	Up to 4 KiB of plain words, shown for 15 s as the text _mqtt/notice_.

*request*, *reply*
	One line of *ooze-protocol*(7), and its answer, which has the request's
	correlation data. A request has the draw socket's rights. With *credit=yes*, a
	*timer add* is allowed too if it has *once*, a positive time, and no negative
	*value*. What needs a connection of its own is *invalid*: batches, *watch*,
	*owned*, *snapshot*, *image set*, and *timer wait*, *hold* and *run*.

Nothing waits for a cabinet that is offline, so send a payment again, with the
same *once*, until it is answered. A request or notice that is retained, empty,
or longer than 128 KiB is ignored. At each connection the bridge sends itself an
empty *request*, *notify* and *sent*, to learn whether it may read them. While a
thousand messages are unacknowledged, it drops events and replies.

Home Assistant's discovery message is retained at
_homeassistant/device/NAME/config_, and sent again when _homeassistant/status_
says *online*.

# ENVIRONMENT

*OOZE_SOCKET*
	The daemon's socket.

# EXIT STATUS

*0*
	No cabinet needs attention, or the bridge was told to stop.

*1*
	A cabinet needs attention, or none was found.

*2*
	A bad option, or a mistake in the settings.

*3*
	*--list* could not use the broker.

# SEE ALSO

*oozed*(8), *oozectl*(1), *ooze-protocol*(7), *mosquitto.conf*(5)
