pkglibexec_PROGRAMS += daemon/lease/ooze-lease
daemon_lease_ooze_lease_SOURCES = \
	daemon/lease/borrow.c daemon/lease/borrow.h \
	daemon/lease/main.c \
	daemon/lease/request.c daemon/lease/request.h \
	protocol/lease.h
daemon_lease_ooze_lease_LDADD = common/libdrminfo.a common/libcommon.la $(DRM_LIBS) -lpthread
