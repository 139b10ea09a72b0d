bin_PROGRAMS += client/oozectl
client_oozectl_SOURCES = \
	client/meter/activity.c client/meter/activity.h \
	client/meter/cgroup.c client/meter/cgroup.h \
	client/meter/credit.c client/meter/credit.h \
	client/meter/game.c client/meter/game.h \
	client/meter/log.c client/meter/log.h \
	client/meter/meter.c client/meter/meter.h \
	client/meter/orphan.c client/meter/orphan.h \
	client/meter/standby.c client/meter/standby.h \
	client/process/tree.c client/process/tree.h \
	client/ctl/arguments.c client/ctl/arguments.h \
	client/ctl/catalogue.c client/ctl/catalogue.h \
	client/ctl/command.h \
	client/ctl/context.c client/ctl/context.h \
	client/ctl/exit-status.h \
	client/ctl/file.c client/ctl/file.h \
	client/ctl/main.c \
	client/ctl/next-step.c client/ctl/next-step.h \
	client/ctl/picture.c client/ctl/picture.h \
	client/ctl/request.c client/ctl/request.h \
	client/ctl/short-forms.c client/ctl/short-forms.h \
	client/ctl/upload.c client/ctl/upload.h client/send-frame.h \
	client/ctl/wob-flags.c client/ctl/wob-flags.h \
	client/ctl/commands/batch.c \
	client/ctl/commands/books.c \
	client/ctl/commands/demo.c \
	client/ctl/commands/device-watch.c \
	client/ctl/commands/doctor.c \
	client/ctl/commands/gauge-feed.c \
	client/ctl/commands/image-set.c \
	client/ctl/commands/meter.c \
	client/ctl/commands/record.c \
	client/ctl/commands/relay.c \
	client/ctl/commands/report.c \
	client/ctl/commands/run.c \
	client/ctl/commands/selftest.c \
	client/ctl/commands/snapshot.c \
	client/ctl/commands/storage.c \
	client/ctl/commands/timer-hold.c \
	client/ctl/commands/timer-wait.c \
	client/ctl/commands/wall-load.c \
	client/ctl/commands/watch.c \
	client/ctl/demo/icons.c client/ctl/demo/icons.h \
	client/ctl/demo/scene.c client/ctl/demo/scene.h \
	client/ctl/doctor/advice.c client/ctl/doctor/advice.h \
	client/ctl/doctor/devices.c client/ctl/doctor/devices.h \
	client/ctl/doctor/diagnosis.c client/ctl/doctor/diagnosis.h \
	client/ctl/doctor/findings.c client/ctl/doctor/findings.h \
	client/ctl/doctor/machine.c client/ctl/doctor/machine.h \
	client/ctl/doctor/screens.c client/ctl/doctor/screens.h \
	client/ctl/doctor/session.c client/ctl/doctor/session.h \
	client/ctl/help/complete.c client/ctl/help/complete.h \
	client/ctl/help/help.c client/ctl/help/help.h \
	client/ctl/output/json.c client/ctl/output/json.h \
	client/ctl/output/print.c client/ctl/output/print.h \
	client/ctl/process/child.c client/ctl/process/child.h \
	client/ctl/record/animation.c client/ctl/record/animation.h \
	client/ctl/record/apng.c client/ctl/record/apng.h \
	client/ctl/record/backdrop.c client/ctl/record/backdrop.h \
	client/ctl/run/lender.c client/ctl/run/lender.h \
	client/ctl/selftest/frames.c client/ctl/selftest/frames.h \
	client/ctl/walls/map-file.c client/ctl/walls/map-file.h \
	client/ctl/walls/wall-file.c client/ctl/walls/wall-file.h \
	client/ctl/walls/wall-row.c client/ctl/walls/wall-row.h
nodist_client_oozectl_SOURCES = generated/commands.c

# Scripts run oozectl in loops, and each shared library slows every run.
client_oozectl_LDADD = common/libdrminfo.a common/libimage-file.a \
	client/libclient.la sight/libsight.la \
	protocol/libprotocol.la $(PNG_LIBS) $(DRM_LIBS) $(EVDEV_LIBS) -lm

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
dist_bashcompletion_DATA = client/completion/oozectl
dist_zshcompletion_DATA = client/completion/_oozectl

if HAVE_SCDOC
man_MANS += man/oozectl.1 man/ooze-protocol.7
endif
