daemon_libdaemon_a_SOURCES += \
	daemon/scene/animation.c daemon/scene/animation.h \
	daemon/scene/image.c daemon/scene/image.h \
	daemon/scene/kinds.c daemon/scene/kinds.h \
	daemon/scene/object-table.c daemon/scene/object-table.h \
	daemon/scene/option-slots.c daemon/scene/option-slots.h \
	daemon/scene/placement.c daemon/scene/placement.h \
	daemon/scene/pointer/goo.c daemon/scene/pointer/goo.h \
	daemon/scene/pointer/keepers.c daemon/scene/pointer/keepers.h \
	daemon/scene/pointer/look.c daemon/scene/pointer/look.h \
	daemon/scene/pointer/pointer.c daemon/scene/pointer/pointer.h \
	daemon/scene/reference.c daemon/scene/reference.h \
	daemon/scene/scene.c daemon/scene/scene.h \
	daemon/scene/sight/camera.c daemon/scene/sight/camera.h \
	daemon/scene/sight/cone-regions.c daemon/scene/sight/cone-regions.h \
	daemon/scene/sight/cone-state.c daemon/scene/sight/cone-state.h \
	daemon/scene/sight/cone.c daemon/scene/sight/cone.h \
	daemon/scene/sight/target-state.c daemon/scene/sight/target-state.h \
	daemon/scene/sight/target.c daemon/scene/sight/target.h \
	daemon/scene/sight/turning.c daemon/scene/sight/turning.h \
	daemon/scene/sight/wall-index.c daemon/scene/sight/wall-index.h \
	daemon/scene/sight/wall.c daemon/scene/sight/wall.h \
	daemon/scene/space.c daemon/scene/space.h \
	daemon/scene/timer/change.c daemon/scene/timer/change.h \
	daemon/scene/timer/commands.c daemon/scene/timer/commands.h \
	daemon/scene/timer/edit.c daemon/scene/timer/edit.h \
	daemon/scene/timer/holds.c daemon/scene/timer/holds.h \
	daemon/scene/timer/journal.c daemon/scene/timer/journal.h \
	daemon/scene/timer/saved.c daemon/scene/timer/saved.h \
	daemon/scene/timer/kind.c \
	daemon/scene/timer/once.c daemon/scene/timer/once.h \
	daemon/scene/timer/options.c daemon/scene/timer/options.h \
	daemon/scene/timer/pins.c daemon/scene/timer/pins.h \
	daemon/scene/timer/deadlines.c daemon/scene/timer/deadlines.h \
	daemon/scene/timer/until.c daemon/scene/timer/until.h \
	daemon/scene/timer/usage.c daemon/scene/timer/usage.h \
	daemon/scene/timer/timer.c daemon/scene/timer/timer.h \
	daemon/scene/timer/timers.c daemon/scene/timer/timers.h \
	daemon/scene/undo-log.c daemon/scene/undo-log.h

include daemon/scene/schedule/local.mk
include daemon/scene/widget/local.mk
