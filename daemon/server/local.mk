daemon_libdaemon_a_SOURCES += \
	daemon/server/memory-check.c daemon/server/memory-check.h \
	daemon/server/audit.c daemon/server/audit.h \
	daemon/server/batch.c daemon/server/batch.h \
	daemon/server/call.c daemon/server/call.h \
	daemon/server/caller.c daemon/server/caller.h \
	daemon/server/connection.c daemon/server/connection.h \
	daemon/server/draw-access.c daemon/server/draw-access.h \
	daemon/server/ledger.c daemon/server/ledger.h \
	daemon/server/listener.c daemon/server/listener.h \
	daemon/server/requests/cone-region.c \
	daemon/server/requests/cone-snapshot.c daemon/server/requests/cone-snapshot.h \
	daemon/server/requests/cone.c \
	daemon/server/requests/connection.c \
	daemon/server/requests/device.c \
	daemon/server/requests/display.c \
	daemon/server/requests/fonts.c daemon/server/requests/fonts.h \
	daemon/server/requests/handlers.c daemon/server/requests/handlers.h \
	daemon/server/requests/image.c \
	daemon/server/requests/pointer.c \
	daemon/server/requests/reload.c \
	daemon/server/requests/scene.c \
	daemon/server/requests/sees.c \
	daemon/server/requests/snapshot.c \
	daemon/server/requests/space.c \
	daemon/server/requests/takings.c \
	daemon/server/requests/target.c \
	daemon/server/requests/timer.c \
	daemon/server/requests/wall.c \
	daemon/server/requests/widget.c \
	daemon/server/requests/window.c \
	daemon/server/server.c daemon/server/server.h \
	daemon/server/session.c daemon/server/session.h \
	daemon/server/subscriptions.c daemon/server/subscriptions.h
