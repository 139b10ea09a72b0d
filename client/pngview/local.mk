bin_PROGRAMS += client/ooze-pngview
client_ooze_pngview_SOURCES = \
	client/pngview/flags.c client/pngview/flags.h \
	client/pngview/keyboard.c client/pngview/keyboard.h \
	client/pngview/main.c
client_ooze_pngview_LDADD = common/libimage-file.a client/libclient.la protocol/libprotocol.la -lm

if HAVE_SCDOC
man_MANS += man/ooze-pngview.1
endif
EXTRA_DIST += man/ooze-pngview.1.scd
