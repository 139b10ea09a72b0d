daemon_libdaemon_a_SOURCES += \
	daemon/store/disk.c daemon/store/disk.h \
	daemon/store/state-file.h daemon/store/state-read.c daemon/store/state-write.c \
	daemon/store/store.c daemon/store/store.h
