if HAVE_SCDOC
man/%: man/%.scd
	$(AM_V_GEN)$(MKDIR_P) man && $(SCDOC) <$< >$@.tmp && mv $@.tmp $@
endif

CLEANFILES += $(man_MANS)
if HAVE_SCDOC
man_MANS += man/oozed.8 man/ooze.conf.5
endif
EXTRA_DIST += man/oozed.8.scd man/ooze.conf.5.scd
