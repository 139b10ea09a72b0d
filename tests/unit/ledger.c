/* The ledger over a real store, with requests made as buttons make them. */
#include "daemon/server/ledger.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "daemon/scene/kinds.h"
#include "daemon/scene/timer/timers.h"
#include "tests/unit/unit.h"

static struct {
	char path[32];
	uv_loop_t loop;
	struct frame_loop frame_loop;
	struct services services;
	struct ledger ledger;
	int runs; /* of any batch's handlers */
} box;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(batch_run) __real_batch_run, __wrap_batch_run;

int __wrap_batch_run(const struct batch *batch, struct services *services,
		     struct parsed_line *scratch, struct buffer *reply)
{
	box.runs++;
	return __real_batch_run(batch, services, scratch, reply);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void start(void)
{
	static const struct screen screen = {.width = 64, .height = 48, .columns = 64, .rows = 48};
	struct scene *scene = scene_create(&screen, scene_kinds);

	box.frame_loop = (struct frame_loop){.scene = scene, .manual = true};
	box.services = (struct services){.frame_loop = &box.frame_loop,
					 .store = store_create(&box.loop, box.path, scene, true)};
	ledger_init(&box.ledger, &box.services);
}

static void stop(void)
{
	ledger_finish(&box.ledger, &box.loop);
	store_destroy(box.services.store);
	scene_destroy(box.frame_loop.scene);
}

static void press(const char *line)
{
	struct batch batch = {.caller = caller_of_button("coin")};

	batch_add(&batch, line, strlen(line), NULL, 0);
	ledger_apply(&box.ledger, &batch, NULL);
}

static void pass(int seconds)
{
	box.frame_loop.advanced_ns += seconds * NS_PER_SECOND; /* there is nothing to draw on */
	frame_loop_sync(&box.frame_loop);
	for (ledger_tend(&box.ledger); !store_is_idle(box.services.store); ledger_tend(&box.ledger))
		uv_run(&box.loop, UV_RUN_ONCE);
}

static int64_t credit(void)
{
	const struct timer *timer = object_table_find(timers_table(box.frame_loop.scene), "credit");

	return timer->remaining_ns / NS_PER_SECOND;
}

static void set_disk_full(bool full)
{
	struct rlimit limit;

	getrlimit(RLIMIT_FSIZE, &limit);
	limit.rlim_cur = full ? 10 : limit.rlim_max;
	setrlimit(RLIMIT_FSIZE, &limit);
}

static void set_up(void)
{
	signal(SIGXFSZ, SIG_IGN);
	snprintf(box.path, sizeof(box.path), "/tmp/ooze-ledger-XXXXXX");
	ck_assert_ptr_nonnull(mkdtemp(box.path));
	uv_loop_init(&box.loop);
	start();
	press("timer start credit 0 persist paused");
	pass(0);
	box.runs = 0;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static void tear_down(void)
{
	stop();
	uv_loop_close(&box.loop);
	nftw(box.path, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

START_TEST(a_handler_runs_once_without_the_disk_and_twice_with_it_however_long_the_queue)
{
	for (int i = 0; i < 10; i++)
		press("timer add credit 1");
	press("timer resume credit");
	press("timer start other 5");
	pass(0);
	ck_assert_int_eq(credit(), 10);
	ck_assert_int_eq(box.runs, 11 * 2 + 1);
}
END_TEST

/* Nothing is asserted while the disk is full, since the test's own report is a file too. */
START_TEST(a_coin_that_the_disk_refuses_is_kept_until_it_can_be_stored)
{
	set_disk_full(true);
	press("timer add credit 60");
	press("timer cancel credit");
	press("timer add credit 5");
	for (int i = 0; i < 3; i++)
		pass(2);
	set_disk_full(false);
	ck_assert_int_eq(credit(), 0);
	ck_assert_str_eq(store_status(box.services.store), "failing");

	pass(2);
	ck_assert_int_eq(credit(), 65);
	pass(3600);
	stop();
	start();
	ck_assert_int_eq(credit(), 65);
	ck_assert_int_eq(store_last_taking(box.services.store), 3);
}
END_TEST

START_TEST(a_kept_coin_gets_a_last_try_when_the_daemon_stops)
{
	set_disk_full(true);
	press("timer add credit 60");
	press("timer add credit 5");
	pass(0);
	set_disk_full(_i == 0);
	stop();
	set_disk_full(false);
	start();
	ck_assert_int_eq(credit(), _i == 0 ? 0 : 65);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(
		tests,
		a_handler_runs_once_without_the_disk_and_twice_with_it_however_long_the_queue);
	tcase_add_test(tests, a_coin_that_the_disk_refuses_is_kept_until_it_can_be_stored);
	tcase_add_loop_test(tests, a_kept_coin_gets_a_last_try_when_the_daemon_stops, 0, 2);
}
