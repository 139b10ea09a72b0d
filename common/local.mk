noinst_LTLIBRARIES += common/libcommon.la
common_libcommon_la_SOURCES = \
	common/array.h \
	common/buffer.c common/buffer.h \
	common/calendar.c common/calendar.h \
	common/clock.h \
	common/digest.h \
	common/fd-passing.c common/fd-passing.h \
	common/io.c common/io.h \
	common/long-options.h \
	common/number.c common/number.h \
	common/problem.c common/problem.h \
	common/text.c common/text.h

# What the daemon, ooze-lease and oozectl all read of a card. Only this part needs libdrm.
noinst_LIBRARIES += common/libdrminfo.a
common_libdrminfo_a_SOURCES = \
	common/drm/drivers.c common/drm/drivers.h \
	common/drm/holders.c common/drm/holders.h \
	common/drm/master-lease.c common/drm/master-lease.h \
	common/drm/planes.c common/drm/planes.h \
	common/drm/sysfs.c common/drm/sysfs.h

include common/image-file/local.mk
