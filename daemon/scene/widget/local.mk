daemon_libdaemon_a_SOURCES += \
	daemon/scene/widget/box.c daemon/scene/widget/box.h \
	daemon/scene/widget/gauge.c daemon/scene/widget/gauge.h \
	daemon/scene/widget/panels.c daemon/scene/widget/panels.h \
	daemon/scene/widget/picture.c daemon/scene/widget/picture.h \
	daemon/scene/widget/playback.c daemon/scene/widget/playback.h \
	daemon/scene/widget/presence.c daemon/scene/widget/presence.h \
	daemon/scene/widget/text.c daemon/scene/widget/text.h \
	daemon/scene/widget/type.h \
	daemon/scene/widget/widget.c daemon/scene/widget/widget.h
