#include "client/meter/game.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "client/meter/log.h"
#include "common/clock.h"
#include "protocol/error-code.h"

#define STOP_PATIENCE_NS (50 * NS_PER_MS)
#define LOCK_PATIENCE_NS (2 * NS_PER_SECOND)

/* What a launcher starts after the end is tidying up if it is brief, and otherwise a game. */
#define TIDYING_NS (2 * NS_PER_SECOND)

/* A launcher that outlasts its game by this long has become the game, by exec. */
#define LAUNCHER_GRACE_NS (10 * NS_PER_SECOND)

/* Whatever started them, these must go on: they take coins, show the countdown and guard input. */
static bool is_spared(const struct process *process)
{
	static const char *const names[] = {STANDBY_NAME,  "ooze-hook",     "oozed", "ooze-input",
					    "ooze-window", "ooze-watchdog", NULL};

	for (const char *const *name = names; *name; name++)
		if (strcmp(process->name, *name) == 0)
			return true;
	return process->pid == getpid();
}

static bool is_listed(const struct buffer *pids, pid_t pid)
{
	for (size_t i = 0; i < pids->length / sizeof(pid); i++)
		if (((const pid_t *)(void *)pids->data)[i] == pid)
			return true;
	return false;
}

/* The meter may have had children before its exec, and they are older than the program. */
static bool is_orphan(const struct game *game, const struct process *process)
{
	if (!process_is_younger(process, &game->program))
		return false;
	return (game->adopter == getpid() && process->parent == game->adopter) ||
	       (!game->contained && orphan_test_passes(&game->orphan_test, process));
}

/* Moves a process from the machine's list to the game's. */
static void take(struct game_list *list, struct process *process, struct game_member member)
{
	member.process = *process;
	if (list->count < GAME_PROCESSES_MAX && !is_spared(process))
		list->members[list->count++] = member;
	process->pid = process->parent = -1;
}

/* A new process shares the fate of its parent, if the game is being ended. */
static struct game_member newcomer(const struct game *game, const struct game_member *parent)
{
	int64_t now_ns = clock_now_ns();

	/* A meter that was killed may have left a running program stopped. */
	if (!game->quit_signal)
		return (struct game_member){.stopped = game->frozen && !game->newest,
					    .ask_ns = NEVER};
	if (!parent)
		return (struct game_member){.asked = now_ns - game->kill_after_ns >= game->quit_ns,
					    .ask_ns = game->quit_ns};
	if (game_is_launcher(game, parent) && !parent->asked)
		return (struct game_member){.ask_ns = now_ns + TIDYING_NS};
	return (struct game_member){.asked = parent->asked, .ask_ns = parent->ask_ns};
}

static void take_descendants(const struct game *game, struct game_list *list, size_t first,
			     struct process *all, size_t count)
{
	for (; first < list->count; first++)
		for (size_t i = 0; i < count; i++)
			if (all[i].parent == list->members[first].process.pid)
				take(list, &all[i], newcomer(game, &list->members[first]));
}

/* Puts the members in the cgroup, and in the dead man's switch, which has room for the newest. */
static void secure(struct game *game, const struct buffer *in_cgroup)
{
	struct game_list *list = game_members(game);
	bool contained = true;

	FOR_EACH_MEMBER(member, list) {
		bool inside = is_listed(in_cgroup, member->process.pid);

		if (game_is_lender(member) && inside)
			cgroup_remove(&game->cgroup, member->process.pid);
		contained &= inside || game_is_lender(member);
		member->in_cgroup = !game_is_lender(member) &&
				    (inside || cgroup_add(&game->cgroup, member->process.pid));
	}
	game->contained = contained && in_cgroup->length > 0;
	for (size_t slot = 0; slot < DEAD_MAN_SLOTS; slot++) {
		const struct game_member *member =
			slot < list->count ? &list->members[list->count - 1 - slot] : NULL;

		dead_man_set(&game->dead_man, slot,
			     member && !game_is_lender(member) ? member->process.pid : 0);
	}
}

/* Brings the list up to date. Returns whether it has gained a member. */
static bool search(struct game *game)
{
	struct buffer processes = {0};
	struct buffer in_cgroup = {0};
	pid_t newest = process_newest();

	if (!game->program.pid || process_list(&processes) < 0) {
		buffer_finish(&processes);
		return false;
	}
	cgroup_list(&game->cgroup, &in_cgroup);

	struct process *all = (void *)processes.data;
	size_t count = processes.length / sizeof(*all);
	for (size_t i = 0; i < count; i++)
		if (is_spared(&all[i]) && is_listed(&in_cgroup, all[i].pid))
			cgroup_remove(&game->cgroup, all[i].pid);

	struct game_list *list = &game->lists[!game->current];
	list->count = 0;
	FOR_EACH_MEMBER(member, game_members(game))
		for (size_t i = 0; i < count; i++)
			if (process_is_same(&all[i], &member->process) &&
			    (!game->released || member->ask_ns != NEVER))
				take(list, &all[i], *member);

	size_t kept = list->count;
	for (size_t i = 0; i < count && !game->released; i++)
		if (process_is_same(&all[i], &game->program))
			take(list, &all[i], newcomer(game, NULL));
	take_descendants(game, list, 0, all, count);
	for (size_t i = 0; i < count && !game->released; i++) {
		size_t first = list->count;

		if (all[i].pid > 0 &&
		    (is_listed(&in_cgroup, all[i].pid) || is_orphan(game, &all[i])))
			take(list, &all[i], newcomer(game, NULL));
		take_descendants(game, list, first, all, count);
	}

	game->current = !game->current;
	game->newest = newest;
	secure(game, &in_cgroup);
	buffer_finish(&in_cgroup);
	buffer_finish(&processes);
	return list->count > kept;
}

/* Another user's process is beyond signals, but not beyond the cgroup. */
static void send_signal(struct game *game, struct game_member *member, int signal)
{
	if (kill(member->process.pid, signal) == 0 || errno != EPERM || member->refused)
		return;
	if (member->in_cgroup && signal == SIGKILL && game->kind == GAME_LAUNCHER)
		cgroup_remove(&game->cgroup, game->program.pid);
	if (member->in_cgroup && (signal != SIGKILL || cgroup_kill(&game->cgroup)))
		return;
	member->refused = true;
	meter_log("cannot freeze or end '%s' (%d), which is another user's; run as root",
		  member->process.name, member->process.pid);
}

/* A parent that saw its child stop, as sudo and shells do, would act on it after the thaw. */
static void wait_until_stopped(struct game_list *list, const struct game_member *parent)
{
	int64_t deadline_ns = clock_now_ns() + STOP_PATIENCE_NS;
	bool has_children = false;
	struct process now;

	FOR_EACH_MEMBER(member, list)
		has_children |= member->process.parent == parent->process.pid;
	while (has_children && process_read(parent->process.pid, &now) && !now.stopped &&
	       !now.ended && clock_now_ns() < deadline_ns)
		clock_sleep_until(clock_now_ns() + NS_PER_MS);
}

static void stop(struct game *game, struct game_member *member)
{
	bool first = !member->stopped;

	if (game_is_lender(member))
		return;
	member->stopped = true;
	if (first || !member->process.stopped)
		send_signal(game, member, SIGSTOP);
	if (first && !member->refused)
		wait_until_stopped(game_members(game), member);
}

/* A process cannot fork once it is frozen, so a search that finds none new is the last. */
void game_freeze(struct game *game)
{
	search(game);
	game->frozen = true;
	bool by_cgroup = cgroup_freeze(&game->cgroup, true);
	do
		FOR_EACH_MEMBER(member, game_members(game))
			if (!by_cgroup || !member->in_cgroup)
				stop(game, member);
	while (search(game));
}

/* Children first, so that no parent sees one stopped. */
static void resume(struct game *game, bool launcher_too)
{
	struct game_list *list = game_members(game);

	for (size_t i = list->count; i-- > 0;) {
		struct game_member *member = &list->members[i];

		if (!launcher_too && game_is_launcher(game, member)) {
			stop(game, member);
			continue;
		}
		if (member->stopped || member->process.stopped)
			send_signal(game, member, SIGCONT);
		member->stopped = member->process.stopped = false;
	}
	cgroup_freeze(&game->cgroup, false);
	game->frozen = false;
}

void game_thaw(struct game *game)
{
	if (game->frozen || !game->newest || game->newest != process_newest())
		search(game);
	if (game->frozen)
		resume(game, true);
}

void game_end(struct game *game, int signal, int64_t when_ns)
{
	game_freeze(game);
	FOR_EACH_MEMBER(member, game_members(game))
		if (!game_is_launcher(game, member) && !member->asked &&
		    (!game->quit_signal || member->ask_ns == game->quit_ns))
			member->ask_ns = when_ns;
	game->quit_ns = when_ns;
	game->quit_signal = signal;
}

/* Whether the launcher is among its ancestors. */
static bool descends(const struct game *game, struct process process)
{
	while (!process_is_same(&process, &game->program))
		if (!process_read(process.parent, &process))
			return false;
	return true;
}

static void let_go(struct game *game)
{
	cgroup_close(&game->cgroup);
	if (game->kind != GAME_CHILD)
		flock(game->lock_fd, LOCK_UN);
	game->released = true;
}

void game_release(struct game *game)
{
	int64_t now_ns = clock_now_ns();

	search(game);
	if (!game->quit_signal) {
		game->quit_ns = now_ns;
		game->quit_signal = SIGTERM;
	}
	FOR_EACH_MEMBER(member, game_members(game)) {
		if (member->asked || member->ask_ns == game->quit_ns)
			continue;
		bool stray = game->kind == GAME_LAUNCHER && !descends(game, member->process);
		member->ask_ns = stray ? now_ns : NEVER;
		if (stray)
			meter_log("'%s' (%d) has outlived the game, and is ended",
				  member->process.name, member->process.pid);
	}
	resume(game, true);
	let_go(game);
}

static bool is_due(const struct game *game, const struct game_member *member, int64_t now_ns)
{
	return now_ns - (member->asked ? game->kill_after_ns : 0) >= member->ask_ns;
}

/* They are frozen meanwhile, so that none leaves a child behind that was never seen. */
static void signal_those_due(struct game *game)
{
	int64_t now_ns = clock_now_ns();
	bool any = false;

	FOR_EACH_MEMBER(member, game_members(game))
		any |= is_due(game, member, now_ns);
	if (!any)
		return;
	game_freeze(game);
	FOR_EACH_MEMBER(member, game_members(game)) {
		if (!is_due(game, member, now_ns))
			continue;
		if (member->asked || !game_is_lender(member))
			send_signal(game, member, member->asked ? SIGKILL : game->quit_signal);
		if (member->asked && !member->refused)
			meter_log("'%s' (%d) did not quit, and is killed", member->process.name,
				  member->process.pid);
		member->ask_ns = now_ns;
		member->asked = true;
	}
}

/* A launcher stays frozen until its game has gone: the front end will want the display back. */
bool game_wind_down(struct game *game)
{
	bool quitting = false;
	bool left = false;

	search(game);
	signal_those_due(game);
	FOR_EACH_MEMBER(member, game_members(game)) {
		left |= !member->refused;
		quitting |= (member->asked || member->ask_ns == game->quit_ns) &&
			    !member->refused && !game_is_launcher(game, member);
	}
	resume(game, !quitting);
	FOR_EACH_MEMBER(member, game_members(game))
		if (game_is_launcher(game, member) && !quitting && member->ask_ns == NEVER)
			member->ask_ns = clock_now_ns() + LAUNCHER_GRACE_NS;
	return !left;
}

const char *game_survivor(struct game *game)
{
	search(game);
	return game_members(game)->count ? game_members(game)->members[0].process.name : NULL;
}

bool game_program_runs(const struct game *game)
{
	struct process now;

	return process_read(game->program.pid, &now) && process_is_same(&now, &game->program) &&
	       !now.ended;
}

void game_set_program(struct game *game, pid_t pid)
{
	process_read(pid, &game->program);
	if (pid != getpid())
		cgroup_open(&game->cgroup, pid);
}

/* The meter of a launcher's last game may still be letting go of it. */
static bool lock(struct game *game, pid_t pid)
{
	int64_t deadline_ns = clock_now_ns() + LOCK_PATIENCE_NS;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d", pid);
	game->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
	while (flock(game->lock_fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
		if (clock_now_ns() >= deadline_ns)
			return false;
		clock_sleep_until(clock_now_ns() + 10 * NS_PER_MS);
	}
	return true;
}

static int attach(struct game *game, pid_t pid, const char *launch_path, struct problem *problem)
{
	struct process program;

	if (!process_read(pid, &program) || program.ended)
		return problem_raise(problem, ERROR_NO_OBJECT, "process", "there is no process %d",
				     pid);
	if (pid == 1 || program.kernel_thread || is_spared(&program))
		return problem_set(problem, -EINVAL, "process %d is '%s', which is not a game", pid,
				   program.name);
	if (kill(pid, 0) < 0 && errno == EPERM)
		return problem_set(problem, -EACCES,
				   "process %d is another user's, and cannot be frozen", pid);
	if (!lock(game, pid))
		return problem_set(problem, -EBUSY, "process %d has a meter already", pid);
	orphan_test_copy(&game->orphan_test, pid, launch_path);
	game_set_program(game, pid);
	game->frozen = true; /* an earlier meter may have left it so */
	search(game);
	return 0;
}

int game_open(struct game *game, enum game_kind kind, pid_t pid, const char *launch_path,
	      struct problem *problem)
{
	struct process self;

	if (!process_read(getpid(), &self))
		return problem_set(problem, -EIO, "it needs /proc, to find the game's processes");

	/* Another meter can take over a running program. Nothing would ever thaw a command. */
	int error = dead_man_open(&game->dead_man, kind == GAME_CHILD ? SIGKILL : SIGSTOP);
	if (error)
		return problem_set(problem, -EIO, "cannot make a pipe: %s", strerror(-error));
	game->kind = kind;
	if (kind != GAME_CHILD)
		return attach(game, pid, launch_path, problem);
	orphan_test_mark(&game->orphan_test);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	game->adopter = self.pid;
	return 0;
}

void game_close(struct game *game, bool leave_stopped)
{
	let_go(game);
	if (leave_stopped) {
		game->released = false;
		game_freeze(game);
	}
	for (size_t slot = 0; slot < DEAD_MAN_SLOTS; slot++)
		dead_man_set(&game->dead_man, slot, 0);
	buffer_finish(&game->orphan_test.environment);
}
