#include "client/meter/activity.h"

#include "common/clock.h"

#define SAMPLE_NS (200 * NS_PER_MS)

/* A program that only starts up and waits may use the processor in two samples, but not three. */
#define STEADY_SAMPLES 3

/* A launcher that polls, or a helper of a stopped game, uses less of a processor than this. */
#define POLLING_PER_CENT 2

static int64_t read_processor_ns(pid_t pid)
{
	struct timespec used;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) < 0)
		return 0;
	return used.tv_sec * NS_PER_SECOND + used.tv_nsec;
}

/* One that has changed its name has become the game, by exec. */
static bool is_waiting_launcher(const struct game *game, const struct game_member *member)
{
	return game_is_launcher(game, member) &&
	       strcmp(member->process.name, game->program.name) == 0;
}

static void sample(struct activity *activity, struct game *game, bool main_stopped, int64_t now_ns)
{
	int64_t polling_ns = (now_ns - activity->sampled_ns) / 100 * POLLING_PER_CENT;
	int64_t most_ns = 0;

	FOR_EACH_MEMBER(member, game_members(game)) {
		int64_t used_ns = read_processor_ns(member->process.pid) - member->processor_ns;
		int64_t least_ns =
			main_stopped || is_waiting_launcher(game, member) ? polling_ns : 0;

		member->processor_ns += used_ns;
		if (used_ns <= 0 || member->process.stopped || game_is_lender(member))
			member->busy_samples = 0;
		else if (member->busy_samples < STEADY_SAMPLES)
			member->busy_samples++;
		if (member->busy_samples == STEADY_SAMPLES && used_ns > least_ns &&
		    used_ns > most_ns) {
			most_ns = used_ns;
			activity->main = member->process;
		}
	}
	activity->busy = most_ns > 0;
	activity->sampled_ns = now_ns;
}

bool activity_check(struct activity *activity, struct game *game, int64_t *idle_ns)
{
	int64_t now_ns = clock_now_ns();
	bool main_gone = activity->main.pid != 0;
	bool main_stopped = false;
	bool any_stopped = false;
	bool any_game = false;

	FOR_EACH_MEMBER(member, game_members(game)) {
		struct process now;

		if (!process_read(member->process.pid, &now) || now.ended ||
		    !process_is_same(&now, &member->process) || game_is_lender(member))
			continue;
		member->process = now;
		any_stopped |= now.stopped;
		any_game |= !is_waiting_launcher(game, member);
		if (process_is_same(&now, &activity->main)) {
			main_gone = false;
			main_stopped = now.stopped;
		}
	}
	activity->launched |= any_game;
	if (main_gone || main_stopped)
		activity->busy = false;
	if (now_ns - activity->sampled_ns >= SAMPLE_NS)
		sample(activity, game, main_stopped, now_ns);

	if (activity->busy || !(any_stopped || main_gone || (activity->launched && !any_game))) {
		activity->running_ns = now_ns;
		return true;
	}

	/* It stopped between two checks, and soon after the first if the meter stopped with it. */
	int64_t gap_ns = now_ns - activity->running_ns;
	if (activity->running_ns && (activity->main.pid || any_stopped))
		*idle_ns = activity->running_ns + (gap_ns < SAMPLE_NS ? gap_ns : SAMPLE_NS) / 2;
	activity->running_ns = 0;
	return false;
}
