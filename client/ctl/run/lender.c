/*
 * No event says that a program has become master and put its picture up. So the lender looks after
 * anything that might lead there: a connection to the daemon, a card opened or closed, a VT switch,
 * or a screen's event. Each of those starts a short series of looks, ever further apart.
 *
 * - When the series is over it sleeps, so a game that is being played costs nothing. A program that
 *   outwaits the series is not lost: once there is something to show, the daemon sends its event.
 * - It touches no program until the daemon has seen a program's picture, because programs open and
 *   close the card as they start.
 * - It never holds a program's descriptor while it waits, and never opens a card.
 */
#include "client/ctl/run/lender.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "client/ctl/doctor/machine.h"
#include "client/lib/lend.h"
#include "client/process/tree.h"
#include "common/array.h"
#include "common/clock.h"
#include "common/drm/holders.h"
#include "common/drm/master-lease.h"
#include "common/drm/sysfs.h"

#define FIRST_LOOK_MS 20
/* By then a handover is over, so what a look finds is neither a stale lease nor a passing fault. */
#define SETTLED_MS 640
#define LAST_LOOK_MS 10240
#define RECONNECT_MS 250

struct lender {
	const char *socket_path;
	struct ooze *ooze;
	int card_use_fd; /* inotify */
	int vt_fd;
	int delay_ms; /* between the last look and the next */
	int64_t look_ns;
	struct screen_names screens;    /* as of the last look */
	char states[LIMIT_SCREENS][64]; /* the output and the reason of each one's last event */
	struct problem said;            /* the last complaint, which is not repeated */
};

struct search {
	struct lease_request wanted;
	int result; /* the lease, -ESRCH if no master was found, or why there is none */
};

static pthread_mutex_t touching = PTHREAD_MUTEX_INITIALIZER;

void lender_pause(void)
{
	pthread_mutex_lock(&touching);
}

void lender_resume(void)
{
	pthread_mutex_unlock(&touching);
}

static bool is_descendant(pid_t pid)
{
	struct process process = {.parent = pid};

	while (process.parent > 0 && process_read(process.parent, &process))
		if (process.parent == getpid())
			return true;
	return false;
}

static bool try_holder(pid_t pid, int fd, void *data)
{
	struct search *search = data;
	const struct lease_request *wanted = &search->wanted;
	const uint32_t objects[] = {wanted->connector, wanted->crtc, wanted->plane};

	if (!is_descendant(pid))
		return false;
	pthread_mutex_lock(&touching);
	int result = master_lease(pid, fd, makedev(DRM_DEVICE_MAJOR, wanted->card), objects);
	pthread_mutex_unlock(&touching);

	/* Another lessee passes for a master and fails, so a failure does not end the search. */
	if (result != -ESRCH)
		search->result = result;
	return result >= 0;
}

/* Finds a descendant whose descriptors are hidden from this process. */
static bool find_privileged(struct process *process)
{
	struct buffer pids = {0};
	bool found = false;

	process_descendants(getpid(), &pids);
	for (size_t i = pids.length / sizeof(pid_t); !found && i-- > 0;) {
		pid_t pid = ((const pid_t *)pids.data)[i];
		char path[32];
		char target;

		snprintf(path, sizeof(path), "/proc/%d/exe", pid);
		found = readlink(path, &target, 1) < 0 && errno == EACCES &&
			process_read(pid, process);
	}
	buffer_finish(&pids);
	return found;
}

/* Says nothing if the program on the screen is simply someone else's. */
static void explain(int error, struct problem *why)
{
	struct process process;

	if (error == -ESRCH && find_privileged(&process))
		problem_set(why, error,
			    "'%s' is setuid, has capabilities or is another user's, so it needs "
			    "ooze-lease",
			    process.name);
	else if (error == -EPERM && machine_ptrace_scope() >= 2)
		problem_set(why, error, "kernel.yama.ptrace_scope is %d, and must be 0 or 1",
			    machine_ptrace_scope());
	else if (error == -ENOSYS)
		problem_set(why, error, "that needs Linux 5.6");
	else if (error == -EBUSY)
		problem_set(why, error, "the screen is leased to someone else");
	else if (error != -ESRCH)
		problem_set(why, error, "the kernel made no lease: %s", strerror(-error));
}

/* Returns whether the daemon now has a lease. If not, `why` may say what the user should hear. */
static bool lend(struct lender *lender, const char *screen, struct problem *why)
{
	struct search search = {.result = -ESRCH};
	int leased = lend_ask(lender->ooze, screen, &search.wanted);
	char card[32];

	if (leased != 0)
		return leased > 0;
	snprintf(card, sizeof(card), "/dev/dri/card%u", search.wanted.card);
	holders_visit(card, try_holder, &search);
	if (search.result >= 0)
		return lend_give(lender->ooze, screen, search.result) == 0;
	if (lender->delay_ms >= SETTLED_MS && !why->error)
		explain(search.result, why);
	return false;
}

/* The same, for the main screen. */
static bool look(struct lender *lender, struct problem *why)
{
	if (ooze_status(lender->ooze) < 0)
		return false;
	const struct ooze_fields *status = reply_fields(lender->ooze);
	if (fields_have(status, "authority", "lent") || fields_have(status, "authority", "leased"))
		return true;
	if (fields_have(status, "reason", "no-plane") || fields_have(status, "reason", "covered") ||
	    fields_have(status, "reason", "no-permission"))
		problem_set(why, -ENOENT, "%s", ooze_fields_text(status, "detail"));
	return fields_have(status, "output", "drm") &&
	       !fields_have(status, "reason", "no-program") && lend(lender, "", why);
}

/* The daemon names a plane of another screen only once a program has its picture up. */
static bool look_at_others(struct lender *lender, struct problem *why)
{
	bool leased = true;

	lender->screens = lend_list_screens(lender->ooze);
	for (size_t i = 1; i < lender->screens.count; i++)
		leased &= lend(lender, lender->screens.items[i], why);
	return leased;
}

static void say(struct lender *lender, const struct problem *why)
{
	if (strcmp(why->message, lender->said.message) != 0)
		complain(0, "warning: cannot lend the display: %s", why->message);
	lender->said = *why;
}

/* A look that is due soon is not put off, or a stream of hints would keep it away. */
static void start_series(struct lender *lender)
{
	int64_t soon_ns = clock_deadline_ns(FIRST_LOOK_MS);

	lender->delay_ms = FIRST_LOOK_MS;
	if (soon_ns < lender->look_ns)
		lender->look_ns = soon_ns;
}

static void continue_series(struct lender *lender)
{
	struct problem why = {0};
	bool leased = look(lender, &why);
	bool settled = lender->delay_ms >= SETTLED_MS;

	leased &= look_at_others(lender, &why);
	if (settled && why.error)
		say(lender, &why);
	lender->delay_ms *= 2;
	lender->look_ns = (settled && (leased || why.error)) || lender->delay_ms > LAST_LOOK_MS
				  ? NEVER
				  : clock_deadline_ns(lender->delay_ms);
}

/* Cards come and go with their drivers, so each hint from the daemon renews the watches. */
static void watch_cards(const struct lender *lender)
{
	struct sysfs_cards sysfs;

	sysfs_read_cards(&sysfs);
	for (size_t i = 0; i < sysfs.count; i++)
		inotify_add_watch(lender->card_use_fd, sysfs.cards[i].path, IN_OPEN | IN_CLOSE);
}

/* A look makes the daemon try again, and announce that. Taken for news, it would never end. */
static bool is_news(struct lender *lender, const struct ooze_fields *change)
{
	const char *reason = ooze_fields_text(change, "reason");
	const char *output = ooze_fields_text(change, "output");
	char state[sizeof(*lender->states)];
	size_t screen = lender->screens.count;

	while (screen > 0 && !fields_have(change, "name", lender->screens.items[--screen]))
		continue;
	if (!reason || !output || strcmp(reason, "pending") == 0)
		return false;
	snprintf(state, sizeof(state), "%s %s", output, reason);

	bool same = strcmp(state, lender->states[screen]) == 0;
	memcpy(lender->states[screen], state, sizeof(state));
	return !same;
}

static void handle(void *data, const struct ooze_message *message)
{
	struct lender *lender = data;

	if (ooze_message_kind(message) == OOZE_CONNECTED)
		memset(lender->states, 0, sizeof(lender->states));
	else if ((strcmp(ooze_message_text(message), "output.changed") != 0 &&
		  strcmp(ooze_message_text(message), "screen.changed") != 0) ||
		 !is_news(lender, ooze_message_fields(message)))
		return;
	watch_cards(lender);
	start_series(lender);
}

/* Returns when the connection is lost. */
static void serve(struct lender *lender)
{
	struct pollfd sources[] = {
		{ooze_fd(lender->ooze), POLLIN, 0},
		{lender->card_use_fd, POLLIN, 0},
		{lender->vt_fd, POLLPRI, 0},
	};
	char unused[4096];

	ooze_set_timeout(lender->ooze, -1);
	ooze_set_handler(lender->ooze, handle, lender);
	if (ooze_watch(lender->ooze, NULL) < 0)
		return;
	while (ooze_dispatch(lender->ooze, 0) >= 0) {
		if (clock_timeout_ms(lender->look_ns) == 0)
			continue_series(lender);
		poll(sources, ARRAY_LENGTH(sources), clock_timeout_ms(lender->look_ns));
		if (sources[1].revents && read(lender->card_use_fd, unused, sizeof(unused)) > 0)
			start_series(lender);
		if (sources[2].revents && pread(lender->vt_fd, unused, sizeof(unused), 0) > 0)
			start_series(lender);
	}
}

static void *keep_lending(void *data)
{
	struct lender *lender = data;

	/* Without either of these, the daemon's events still do the job, a little later. */
	lender->card_use_fd = inotify_init1(IN_CLOEXEC);
	lender->vt_fd = open("/sys/class/tty/tty0/active", O_RDONLY | O_CLOEXEC);
	for (;;) {
		if (lender->ooze)
			serve(lender);
		ooze_destroy(lender->ooze);
		lender->ooze = NULL;
		clock_sleep_until(clock_deadline_ns(RECONNECT_MS));
		ooze_connect(lender->socket_path, 0, &lender->ooze);
	}
	return NULL;
}

void lender_start(const struct context *context)
{
	static struct lender lender = {.look_ns = NEVER};
	pthread_t thread;

	lender.socket_path = context->socket_path;
	int error = ooze_connect(lender.socket_path, 0, &lender.ooze);
	if (error)
		context_fail_to_connect(context, error);

	error = pthread_create(&thread, NULL, keep_lending, &lender);
	if (error)
		complain(0, "warning: cannot lend the display: %s", strerror(error));
	else
		pthread_detach(thread);
}
