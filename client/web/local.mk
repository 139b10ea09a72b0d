webdir = $(pkgdatadir)/web
exhibitdir = $(webdir)/exhibit
dist_web_DATA = client/web/ooze.js client/web/ooze.d.ts
dist_exhibit_DATA = client/web/exhibit/index.html client/web/exhibit/exhibit.js

weblibexecdir = $(pkglibexecdir)
webunitdir = $(unitdir)
weblibexec_SCRIPTS = client/web/ooze-web
webunit_DATA = client/web/ooze-web.service
$(weblibexec_SCRIPTS) $(webunit_DATA): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]bindir[@]|$(bindir)|; s|[@]webdir[@]|$(webdir)|' \
		-e 's|[@]pkglibexecdir[@]|$(pkglibexecdir)|' $< >$@

CLEANFILES += $(weblibexec_SCRIPTS) $(webunit_DATA)
EXTRA_DIST += client/web/ooze-web.in client/web/ooze-web.service.in client/web/tsconfig.json \
	.eslintrc.json tests/web
