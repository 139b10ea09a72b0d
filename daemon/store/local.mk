daemon_libdaemon_a_SOURCES += \
	daemon/store/backup.c daemon/store/backup.h \
	daemon/store/books.c daemon/store/books.h \
	daemon/store/database.c daemon/store/database.h \
	daemon/store/date.c daemon/store/date.h \
	daemon/store/decimal.c daemon/store/decimal.h \
	daemon/store/disk.c daemon/store/disk.h \
	daemon/store/format-1.c daemon/store/format-1.h \
	daemon/store/records.c daemon/store/records.h \
	daemon/store/recovery.c daemon/store/recovery.h \
	daemon/store/reserve.c daemon/store/reserve.h \
	daemon/store/rows.c daemon/store/rows.h \
	daemon/store/schema.c daemon/store/schema.h \
	daemon/store/writer.c daemon/store/writer.h \
	daemon/store/store.c daemon/store/store.h \
	daemon/store/state-files.c daemon/store/state-files.h
