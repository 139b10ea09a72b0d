# Under the prefix, where systemd and udev look for /usr and /usr/local alike.
unitdir = $(prefix)/lib/systemd/system
sysusersdir = $(prefix)/lib/sysusers.d
udevrulesdir = $(prefix)/lib/udev/rules.d

dist_unit_DATA = systemd/oozed.socket systemd/oozed-draw.socket systemd/ooze-lease.socket
unit_DATA = systemd/oozed.service systemd/ooze-lease@.service
dist_sysusers_DATA = systemd/ooze.conf
dist_udevrules_DATA = systemd/60-ooze-uinput.rules

batoceradir = $(pkgdatadir)/batocera
batocera_SCRIPTS = systemd/batocera/ooze

fill_in_folders = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	sed -e 's|[@]bindir[@]|$(bindir)|g' -e 's|[@]libexecdir[@]|$(libexecdir)|g' \
		-e 's|[@]sysconfdir[@]|$(sysconfdir)|g' -e 's|[@]pkgdatadir[@]|$(pkgdatadir)|g' \
		$(srcdir)/$@.in >$@

systemd/oozed.service: systemd/oozed.service.in Makefile
	$(fill_in_folders)
systemd/ooze-lease@.service: systemd/ooze-lease@.service.in Makefile
	$(fill_in_folders)
systemd/batocera/ooze: systemd/batocera/ooze.in Makefile
	$(fill_in_folders)

EXTRA_DIST += systemd/oozed.service.in systemd/ooze-lease@.service.in systemd/batocera/ooze.in
EXTRA_DIST += systemd/batocera/README.in systemd/batocera/fonts.conf
CLEANFILES += $(unit_DATA) $(batocera_SCRIPTS)
