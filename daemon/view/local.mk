daemon_libdaemon_a_SOURCES += \
	daemon/view/geometry.h \
	daemon/view/line-up.c daemon/view/line-up.h \
	daemon/view/motion.c daemon/view/motion.h \
	daemon/view/panel.c daemon/view/panel.h \
	daemon/view/place.c daemon/view/place.h \
	daemon/view/rows.c daemon/view/rows.h \
	daemon/view/tracker.c daemon/view/tracker.h \
	daemon/view/view.c daemon/view/view.h
