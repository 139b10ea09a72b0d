daemon_libdaemon_a_SOURCES += \
	daemon/config/builder.c daemon/config/builder.h \
	daemon/config/calibration.c daemon/config/calibration.h \
	daemon/config/completion.c daemon/config/completion.h \
	daemon/config/combination.c daemon/config/combination.h \
	daemon/config/controls.c daemon/config/controls.h \
	daemon/config/files.c \
	daemon/config/hours-text.c daemon/config/hours-text.h \
	daemon/config/images.c daemon/config/images.h \
	daemon/config/kinds.c daemon/config/kinds.h \
	daemon/config/load.c daemon/config/load.h \
	daemon/config/mistakes.c daemon/config/mistakes.h \
	daemon/config/reader.h protocol/config-reader.c protocol/config-reader.h \
	daemon/config/screens.c daemon/config/screens.h \
	daemon/config/settings.c daemon/config/settings.h \
	daemon/config/timer-length.c daemon/config/timer-length.h \
	daemon/config/trigger.c daemon/config/trigger.h \
	daemon/config/unused-keys.c daemon/config/unused-keys.h

EXAMPLE_CONFIG = $(srcdir)/daemon/config/ooze.conf
INSTALLED_CONFIG = $(DESTDIR)$(sysconfdir)/ooze/ooze.conf
dist_doc_DATA += daemon/config/ooze.conf

# An administrator's file is neither replaced nor removed.
install-data-local: install-config
install-config:
	$(MKDIR_P) "$(INSTALLED_CONFIG).d"
	test -e "$(INSTALLED_CONFIG)" || $(INSTALL_DATA) $(EXAMPLE_CONFIG) "$(INSTALLED_CONFIG)"

uninstall-local: uninstall-config
uninstall-config:
	! cmp -s $(EXAMPLE_CONFIG) "$(INSTALLED_CONFIG)" || rm "$(INSTALLED_CONFIG)"

.PHONY: install-config uninstall-config
