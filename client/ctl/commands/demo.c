/* `demo`: the scene, in real time or stepped into a file. */
#include <signal.h>

#include "client/ctl/command.h"
#include "client/ctl/demo/scene.h"
#include "client/ctl/record/animation.h"
#include "common/clock.h"

#define TICKS_PER_PICTURE 2

/* The first picture is all that some viewers show, so the goo gets moving before it. */
#define UNRECORDED_TICKS 48

static volatile sig_atomic_t ending_signal;

static void note_signal(int number)
{
	ending_signal = number;
}

static int record_tick(struct context *context, struct animation *animation, int tick)
{
	struct picture picture = {0};
	int error = ooze_request(context->ooze, "clock step 1", NULL);

	if (error)
		return context_fail(context, error);
	if (tick < UNRECORDED_TICKS || tick % TICKS_PER_PICTURE)
		return STATUS_DONE;

	int status = picture_snapshot(context, NULL, &picture);
	return status == STATUS_DONE ? animation_add(animation, &picture) : status;
}

/* With no animation it keeps to the real clock. */
static int play(struct context *context, struct animation *animation)
{
	struct demo demo = {0};
	int error = demo_set_up(context->ooze);
	int status = STATUS_DONE;
	int64_t start_ns = clock_now_ns();

	for (int tick = 0; tick < DEMO_TICKS && !error && !status && !ending_signal; tick++) {
		error = demo_play_tick(&demo, context->ooze, tick);
		if (!error && animation)
			status = record_tick(context, animation, tick);
		if (!error && !animation && tick == 0)
			context_warn_if_unseen(context, "");
		if (!animation)
			clock_sleep_until(start_ns +
					  (tick + 1) * NS_PER_SECOND / DEMO_TICKS_PER_SECOND);
	}
	if (error)
		status = context_fail(context, error);
	if (status != STATUS_UNREACHABLE)
		demo_clear(context->ooze);
	return status;
}

static int record(struct context *context, const char *path)
{
	struct animation animation = {.fps = DEMO_TICKS_PER_SECOND / TICKS_PER_PICTURE};
	int error = ooze_request(context->ooze, "clock step 0", NULL);

	if (error == -EINVAL || error == -EACCES)
		return complain(STATUS_INVALID,
				"--record needs a daemon of its own: "
				"oozed --output headless --size 640x360 --clock manual");

	int status = error ? context_fail(context, error) : play(context, &animation);
	if (status == STATUS_DONE && !ending_signal)
		status = animation_save(&animation, path);
	animation_finish(&animation);
	return status;
}

int command_demo(struct context *context, const struct arguments *arguments)
{
	int status = context_connect(context);

	if (status != STATUS_DONE)
		return status;

	/* All else is owned, but a space outlives its connection. */
	const struct sigaction once = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
	sigaction(SIGINT, &once, NULL);
	sigaction(SIGTERM, &once, NULL);
	sigaction(SIGHUP, &once, NULL);

	const char *path = arguments_text(arguments, "record");
	status = path ? record(context, path) : play(context, NULL);
	if (ending_signal)
		raise(ending_signal);
	return status;
}
