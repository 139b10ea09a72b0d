# The game is linked like any other user of the library, and can reach nothing else.
noinst_PROGRAMS += client/examples/heist/heist
client_examples_heist_heist_SOURCES = \
	client/examples/heist/autopilot.c client/examples/heist/autopilot.h \
	client/examples/heist/controls.c client/examples/heist/controls.h \
	client/examples/heist/game.c client/examples/heist/game.h \
	client/examples/heist/icons.c \
	client/examples/heist/main.c \
	client/examples/heist/room.c client/examples/heist/room.h \
	client/examples/heist/stage.c client/examples/heist/stage.h
client_examples_heist_heist_LDADD = client/libooze.la -lm

heistdir = $(examplesdir)/heist
heist_DATA = $(client_examples_heist_heist_SOURCES)
