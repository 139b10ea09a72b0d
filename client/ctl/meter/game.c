#include "client/ctl/meter/game.h"

#include <signal.h>
#include <unistd.h>

#include "client/ctl/context.h"
#include "client/ctl/meter/standby.h"
#include "common/clock.h"

#define QUIT_GRACE_NS (5 * NS_PER_SECOND)
#define STOP_PATIENCE_NS (50 * NS_PER_MS)

/* What a launcher starts after the end is tidying up if it is brief, and otherwise a game. */
#define TIDYING_NS (2 * NS_PER_SECOND)

/* A launcher that outlasts its game by this long has become the game, by exec. */
#define LAUNCHER_GRACE_NS (10 * NS_PER_SECOND)

#define FOR_EACH_MEMBER(member, list)                                                              \
	for (struct game_member *member = (list)->members;                                         \
	     member < (list)->members + (list)->count; member++)

static struct game_list *current(struct game *game)
{
	return &game->lists[game->current];
}

static bool is_same(const struct process *a, const struct process *b)
{
	return a->pid == b->pid && a->start == b->start;
}

static bool is_named(const struct process *process, const char *name)
{
	return strcmp(process->name, name) == 0;
}

/* Whatever started them, these must go on taking coins and showing the countdown. */
static bool is_spared(const struct process *process)
{
	return process->pid == getpid() || is_named(process, STANDBY_NAME) ||
	       is_named(process, "oozed") || is_named(process, "ooze-window");
}

/* It must lend the display again if the daemon restarts, and it ends when its program does. */
static bool is_lender(const struct game_member *member)
{
	return is_named(&member->process, "oozectl-run");
}

static bool is_launcher(const struct game *game, const struct game_member *member)
{
	return game->kind == GAME_LAUNCHER && is_same(&member->process, &game->program);
}

/* The meter may have had children before its exec, and they are older than the program. */
static bool is_adopted(const struct game *game, const struct process *process)
{
	const struct process *program = &game->program;

	return game->adopter == getpid() && process->parent == game->adopter &&
	       (process->start > program->start ||
		(process->start == program->start && process->pid > program->pid));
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
	if (!game->quit_signal)
		return (struct game_member){.ask_ns = NEVER};
	if (!parent)
		return (struct game_member){.asked = true, .ask_ns = game->ending_ns};
	if (is_launcher(game, parent) && !parent->asked)
		return (struct game_member){.ask_ns = clock_now_ns() + TIDYING_NS};
	return (struct game_member){.asked = parent->asked, .ask_ns = parent->ask_ns};
}

/* Brings the list up to date. Returns whether it has gained a member. */
static bool search(struct game *game)
{
	struct buffer buffer = {0};
	pid_t newest = process_newest();

	if (!game->program.pid || process_list(&buffer) < 0) {
		buffer_finish(&buffer);
		return false;
	}

	struct process *all = (void *)buffer.data;
	size_t count = buffer.length / sizeof(*all);
	struct game_list *list = &game->lists[!game->current];
	list->count = 0;
	FOR_EACH_MEMBER(member, current(game))
		for (size_t i = 0; i < count; i++)
			if (is_same(&all[i], &member->process) &&
			    (member->asked || !game->released))
				take(list, &all[i], *member);

	size_t kept = list->count;
	for (size_t i = 0; i < count && !game->released; i++)
		if (is_same(&all[i], &game->program) || is_adopted(game, &all[i]))
			take(list, &all[i], newcomer(game, NULL));
	FOR_EACH_MEMBER(member, list)
		for (size_t i = 0; i < count; i++)
			if (all[i].parent == member->process.pid)
				take(list, &all[i], newcomer(game, member));

	game->current = !game->current;
	game->newest = newest;
	buffer_finish(&buffer);
	return list->count > kept;
}

static void send_signal(struct game_member *member, int signal)
{
	if (kill(member->process.pid, signal) == 0 || errno != EPERM || member->refused)
		return;
	member->refused = true;
	complain(0, "meter: cannot freeze or end '%s' (%d), which is another user's; run as root",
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

static void stop(struct game_list *list, struct game_member *member)
{
	bool first = !member->stopped;

	if (is_lender(member))
		return;
	member->stopped = true;
	if (first || !member->process.stopped)
		send_signal(member, SIGSTOP);
	if (first && !member->refused)
		wait_until_stopped(list, member);
}

/* A process cannot fork once SIGSTOP is pending, so a search that finds none new is the last. */
void game_freeze(struct game *game)
{
	game->frozen = true;
	search(game);
	do
		FOR_EACH_MEMBER(member, current(game))
			stop(current(game), member);
	while (search(game));
}

/* Children first, so that no parent sees one stopped. */
static void resume(struct game *game, bool launcher_too)
{
	struct game_list *list = current(game);

	for (size_t i = list->count; i-- > 0;) {
		struct game_member *member = &list->members[i];

		if (!launcher_too && is_launcher(game, member))
			continue;
		if (member->stopped || member->process.stopped)
			send_signal(member, SIGCONT);
		member->stopped = member->process.stopped = false;
	}
}

void game_thaw(struct game *game)
{
	if (game->frozen || !game->newest || game->newest != process_newest())
		search(game);
	if (game->frozen)
		resume(game, true);
	game->frozen = false;
}

void game_end(struct game *game, int signal)
{
	game_freeze(game);
	game->ending_ns = clock_now_ns();
	FOR_EACH_MEMBER(member, current(game))
		if (!is_launcher(game, member))
			member->ask_ns = game->ending_ns;
	game->quit_signal = signal;
}

void game_release(struct game *game)
{
	search(game);
	resume(game, true);
	game->released = true;
}

static bool is_due(const struct game_member *member, int64_t now_ns)
{
	return now_ns - (member->asked ? QUIT_GRACE_NS : 0) >= member->ask_ns;
}

/* They are frozen meanwhile, so that none leaves a child behind that was never seen. */
static void signal_those_due(struct game *game)
{
	int64_t now_ns = clock_now_ns();
	bool any = false;

	FOR_EACH_MEMBER(member, current(game))
		any |= is_due(member, now_ns);
	if (!any)
		return;
	game_freeze(game);
	FOR_EACH_MEMBER(member, current(game)) {
		if (!is_due(member, now_ns))
			continue;
		if (member->asked || !is_lender(member))
			send_signal(member, member->asked ? SIGKILL : game->quit_signal);
		if (member->asked && !member->refused)
			complain(0, "meter: '%s' (%d) did not quit, and is killed",
				 member->process.name, member->process.pid);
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
	FOR_EACH_MEMBER(member, current(game)) {
		left |= !member->refused;
		quitting |= member->asked && !member->refused && !is_launcher(game, member);
	}
	resume(game, !quitting);
	FOR_EACH_MEMBER(member, current(game))
		if (is_launcher(game, member) && !quitting && member->ask_ns == NEVER)
			member->ask_ns = clock_now_ns() + LAUNCHER_GRACE_NS;
	return !left;
}

const char *game_survivor(struct game *game)
{
	search(game);
	return current(game)->count ? current(game)->members[0].process.name : NULL;
}

bool game_program_runs(const struct game *game)
{
	struct process now;

	return process_read(game->program.pid, &now) && is_same(&now, &game->program) && !now.ended;
}

void game_set_program(struct game *game, pid_t pid)
{
	process_read(pid, &game->program);
}

int game_attach(struct game *game, enum game_kind kind, pid_t pid)
{
	struct process *program = &game->program;
	bool found = process_read(pid, program);

	if (found && (pid == 1 || program->kernel_thread || is_spared(program)))
		return complain(STATUS_INVALID, "process %d is '%s', which is not a game", pid,
				program->name);
	if (found && kill(pid, 0) < 0 && errno == EPERM)
		return complain(STATUS_REFUSED,
				"process %d is another user's, and cannot be frozen", pid);
	game->kind = kind;
	game->frozen = true; /* an earlier meter may have left it so */
	return found && game_survivor(game)
		       ? STATUS_DONE
		       : complain(STATUS_NOT_FOUND, "there is no process %d", pid);
}
