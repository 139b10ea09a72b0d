/* `selftest`: whether the overlay works on this machine, and what it costs the program. */
#include <stdio.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/ctl/doctor/advice.h"
#include "client/ctl/doctor/diagnosis.h"
#include "client/ctl/doctor/machine.h"
#include "client/ctl/selftest/frames.h"
#include "client/lib/lend.h"
#include "common/array.h"
#include "common/clock.h"

#define VISIBLE_WAIT_MS 2000
#define VISIBLE_POLL_MS 100
#define NOT_VISIBLE "the pattern was not visible"

struct selftest {
	int card; /* -1 if frames are not being counted */
	struct lease_request screen;
	const char *uncounted; /* why frames cannot be counted, or NULL */
	struct frames without;
	struct frames with;
};

/* The corners show swapped colours, a turned picture, overscan and a lack of translucency. */
static int show_pattern(struct ooze *ooze)
{
	static const char *const parts[][2] = {
		{"red", "at=top-left shape=rounded color=f00"},
		{"green", "at=top-right shape=rounded color=0c0"},
		{"blue", "at=bottom-left shape=rounded color=00f"},
		{"clear", "at=bottom-right shape=rounded color=ffffff60"},
	};
	char line[256];

	ooze_begin(ooze);
	for (size_t i = 0; i < ARRAY_LENGTH(parts); i++) {
		snprintf(line, sizeof(line),
			 "timer start oozectl-selftest/%s 1h paused owned style=plain digits=no "
			 "fill=drain background=0000 size=16%% z=1000000 %s",
			 parts[i][0], parts[i][1]);
		ooze_request(ooze, line, NULL);
	}
	ooze_request(ooze,
		     "timer start oozectl-selftest/ring 3s repeat owned shape=ring size=40% "
		     "z=1000000 label=\"ooze self-test\"",
		     NULL);
	return ooze_commit(ooze);
}

static bool wait_until_visible(struct ooze *ooze)
{
	for (int64_t end_ns = clock_deadline_ns(VISIBLE_WAIT_MS); clock_now_ns() < end_ns;) {
		if (ooze_status(ooze) < 0)
			return false;
		if (ooze_fields_flag(reply_fields(ooze), "visible"))
			return true;
		clock_sleep_until(clock_deadline_ns(VISIBLE_POLL_MS));
	}
	return false;
}

/* Returns why frames cannot be counted, or NULL. */
static const char *open_card(struct selftest *test, struct ooze *ooze,
			     const struct diagnosis *diagnosis)
{
	if (!fields_have(diagnosis->status, "output", "drm"))
		return "the overlay is not on a plane above a KMS program";
	if (lend_ask(ooze, "", &test->screen) < 0)
		return "the daemon has no plane";
	test->card = findings_open_card(&diagnosis->findings);
	if (test->card == -EACCES)
		return "that takes the group video, or sudo";
	return test->card < 0 ? "opening the card could make a starting program fail" : NULL;
}

static void count(struct selftest *test, struct frames *frames)
{
	if (!frames_count(test->card, test->screen.crtc, test->screen.plane, frames))
		test->uncounted = "the screen went off";
	else if (test->without.total == 0)
		test->uncounted = "the program's picture is still, or it draws without flipping";
}

/* The count without the pattern comes first, since the plane stays for a while after it. */
static int measure(struct selftest *test, struct context *context)
{
	struct diagnosis diagnosis;

	diagnosis_init(&diagnosis, context);
	bool answered = diagnosis.status != NULL;
	test->uncounted =
		answered ? open_card(test, context->ooze, &diagnosis) : "the daemon did not answer";
	diagnosis_finish(&diagnosis);
	if (!answered)
		return STATUS_DONE;

	if (!test->uncounted)
		count(test, &test->without);
	int error = show_pattern(context->ooze);
	if (error)
		return context_fail(context, error);
	if (!wait_until_visible(context->ooze))
		test->uncounted = NOT_VISIBLE;
	else if (!test->uncounted)
		count(test, &test->with);
	else
		clock_sleep_until(clock_deadline_ns(FRAMES_COUNT_MS));
	return STATUS_DONE;
}

/* Where frames cannot be counted, the result is only about the pattern. */
static enum frames_verdict judge(const struct selftest *test)
{
	return test->uncounted ? FRAMES_KEPT : frames_judge(test->without.total, test->with.total);
}

static void describe_frames(const struct selftest *test, struct buffer *text)
{
	if (test->uncounted) {
		buffer_printf(text, "cannot be counted: %s", test->uncounted);
		return;
	}
	buffer_printf(text, "%d without the pattern and %d with it, in %d s each at %d Hz%s",
		      test->without.total, test->with.total, FRAMES_COUNT_MS / 1000,
		      test->with.refresh_hz,
		      test->without.overlay_was_on ? "; the overlay's plane was on for both" : "");
}

static const char *advise(const struct selftest *test, const struct diagnosis *diagnosis)
{
	if (!diagnosis_is_visible(diagnosis))
		return doctor_advise(diagnosis->reason, &diagnosis->findings);
	if (judge(test) == FRAMES_LOST)
		return "the program lost frames. Try again on a steady scene; if it stays so, set "
		       "crop=auto in ooze.conf, and send this report in";
	if (judge(test) == FRAMES_TOO_FEW)
		return "that is too few frames to tell. Try again on a scene that has at least 20 "
		       "a second";
	if (judge(test) == FRAMES_UNSTEADY)
		return "the program's own rate changed, which could hide a loss. Try again on a "
		       "steady scene";
	if (fields_have(diagnosis->status, "output", "fbdev"))
		return "that was the console. Start a game with oozectl run -- GAME, and test "
		       "again";
	return "send this report in, and say whether you saw a ring and four coloured corners";
}

static int report(struct selftest *test, struct context *context)
{
	struct diagnosis diagnosis;
	struct buffer texts[3] = {0};
	struct pair pairs[DIAGNOSIS_TOPICS + 7];
	char without[16];
	char with[16];
	size_t used = 0;

	diagnosis_init(&diagnosis, context);
	if (!test->uncounted && !diagnosis_is_visible(&diagnosis))
		test->uncounted = NOT_VISIBLE;
	bool passed = diagnosis_is_visible(&diagnosis) && judge(test) == FRAMES_KEPT;
	machine_describe_board(&texts[0]);
	machine_describe_system(&texts[1]);
	describe_frames(test, &texts[2]);
	snprintf(without, sizeof(without), "%d", test->without.total);
	snprintf(with, sizeof(with), "%d", test->with.total);

	pairs[used++] = (struct pair){"machine", texts[0].data};
	pairs[used++] = (struct pair){"system", texts[1].data};
	for (size_t i = 0; i < DIAGNOSIS_TOPICS; i++)
		pairs[used++] = diagnosis.topics[i];
	pairs[used++] = (struct pair){"frames", texts[2].data};
	if (!test->uncounted && (context->json || context->field)) {
		pairs[used++] = (struct pair){"frames-without", without};
		pairs[used++] = (struct pair){"frames-with", with};
	}
	pairs[used++] = (struct pair){"result", passed ? "pass" : "fail"};
	pairs[used++] = (struct pair){"next", advise(test, &diagnosis)};

	bool failed = texts[0].failed || texts[1].failed || texts[2].failed;
	int status = failed ? complain_of_memory() : print_report(context, pairs, used);
	for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
		buffer_finish(&texts[i]);
	diagnosis_finish(&diagnosis);
	return status != STATUS_DONE || passed ? status : STATUS_NO;
}

int command_selftest(struct context *context, const struct arguments *arguments)
{
	struct selftest test = {.card = -1};
	int status = measure(&test, context);

	if (test.card >= 0)
		close(test.card);
	return status == STATUS_DONE ? report(&test, context) : status;
}
