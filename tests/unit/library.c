/* libooze against a scripted peer, for what a real daemon never does or does only by chance. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "client/lib/internal.h"
#include "tests/unit/unit.h"

static char folder[] = "/tmp/ooze-XXXXXX";
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static int listener;
static int peer;
static struct ooze *ooze;

/* A line for each message: its kind, ticket, result and text, then its items and fields. */
static struct buffer heard;
static size_t replies;

static void note_fields(const struct ooze_fields *fields)
{
	for (size_t i = 0; i < ooze_fields_count(fields); i++)
		buffer_printf(&heard, " %s<%s>", ooze_fields_key(fields, i),
			      ooze_fields_value(fields, i));
}

static void note(void *data, const struct ooze_message *message)
{
	static const char *const kinds[] = {"", "reply", "event", "connected", "disconnected"};
	size_t size = 0;
	const uint8_t *bytes = ooze_message_bytes(message, &size);

	replies += ooze_message_kind(message) == OOZE_REPLY;
	buffer_append_text(&heard, kinds[ooze_message_kind(message)]);
	if (ooze_message_ticket(message))
		buffer_printf(&heard, " #%d", ooze_message_ticket(message));
	if (ooze_message_result(message))
		buffer_printf(&heard, " %s", strerrorname_np(-ooze_message_result(message)));
	if (ooze_message_result(message) != -ECONNRESET && *ooze_message_text(message))
		buffer_printf(&heard, " %s", ooze_message_text(message));
	for (size_t i = 0; i < ooze_message_item_count(message); i++) {
		buffer_append_text(&heard, " item");
		note_fields(ooze_message_item(message, i));
	}
	note_fields(ooze_message_fields(message));
	buffer_append(&heard, bytes, size);
	buffer_append_text(&heard, "\n");
}

static void expect_heard(const char *text)
{
	while (ooze_dispatch(ooze, 0) > 0)
		continue;
	ck_assert_str_eq(heard.data ? heard.data : "", text);
	buffer_truncate(&heard, 0);
}

static void say(const char *text)
{
	ck_assert_int_eq(write(peer, text, strlen(text)), (ssize_t)strlen(text));
}

static void expect_sent(const char *text)
{
	char sent[1024] = "";

	recv(peer, sent, sizeof(sent) - 1, MSG_DONTWAIT);
	ck_assert_str_eq(sent, text);
}

static void start_listening(void)
{
	listener = socket(AF_UNIX, SOCK_STREAM, 0);
	unlink(address.sun_path);
	ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, sizeof(address)), 0);
	ck_assert_int_eq(listen(listener, 1), 0);
}

static void open_with(unsigned flags)
{
	ck_assert_int_eq(ooze_connect(address.sun_path, flags, &ooze), 0);
	peer = accept(listener, NULL, NULL);
	ooze_set_handler(ooze, note, NULL);
	expect_heard("connected\n");
}

static bool is_readable(int timeout_ms)
{
	return poll(&(struct pollfd){ooze_fd(ooze), POLLIN, 0}, 1, timeout_ms) == 1;
}

static void set_up(void)
{
	memset(folder + strlen(folder) - 6, 'X', 6);
	ck_assert_ptr_nonnull(mkdtemp(folder));
	snprintf(address.sun_path, sizeof(address.sun_path), "%s/sock", folder);
	start_listening();
}

static void tear_down(void)
{
	ooze_destroy(ooze);
	ooze = NULL;
	replies = 0;
	buffer_finish(&heard);
	unlink(address.sun_path);
	rmdir(folder);
}

START_TEST(users_text_stays_one_word)
{
	const struct ooze_option options[] = {
		OOZE_TEXT("label", "a \"b\"\nclear *\\"),
		OOZE_POINT("at", 0.1, -3),
		OOZE_SECONDS("warn", 1e-7),
		OOZE_BOOLEAN("digits", false),
		OOZE_END,
	};

	open_with(OOZE_NONBLOCK);
	ck_assert_int_eq(ooze_timer_start(ooze, "tea", 2.5, options), 1);
	expect_sent("timer start tea 2.500000000 label=\"a \\\"b\\\"\\nclear *\\\\\" at=0.1,-3 "
		    "warn=0.000000100 digits=no\n");
}
END_TEST

START_TEST(a_request_that_could_be_misread_is_not_sent)
{
	const struct ooze_option bad_key[] = {OOZE_FLAG("paused\nclear"), OOZE_END};
	const struct ooze_option no_value[] = {OOZE_TEXT("label", NULL), OOZE_END};
	struct ooze_timer timer;

	open_with(OOZE_NONBLOCK);
	ck_assert_int_eq(ooze_timer_cancel(ooze, "a\nclear *"), -EINVAL);
	ck_assert_int_eq(ooze_timer_cancel(ooze, NULL), -EINVAL);
	ck_assert_int_eq(ooze_timer_start(ooze, "a", NAN, NULL), -EINVAL);
	ck_assert_int_eq(ooze_timer_start(ooze, "a", 1e300, NULL), -E2BIG);
	ck_assert_int_eq(ooze_timer_start(ooze, "a", 1, bad_key), -EINVAL);
	ck_assert_int_eq(ooze_timer_start(ooze, "a", 1, no_value), -EINVAL);
	ck_assert_int_eq(ooze_timer_get(ooze, "a", &timer), -EINVAL);
	ck_assert_int_eq(ooze_request(ooze, "status\nstatus", NULL), -EINVAL);
	ck_assert_int_eq(ooze_request(ooze, "# no reply would come", NULL), -EINVAL);
	ck_assert_int_eq(ooze_request(ooze, "IMAGE set a 1x1", NULL), -EINVAL);
	ck_assert_int_eq(ooze_image_set(ooze, "a", 4097, 1, (const uint8_t *)"", NULL), -E2BIG);
	ck_assert_int_eq(ooze_image_set(ooze, "a", -1, 1, (const uint8_t *)"", NULL), -EINVAL);
	ck_assert_int_eq(ooze_wall_set(ooze, "a", NULL, 5000, OOZE_WALL_CLOSED, NULL), -EINVAL);
	ck_assert_int_eq(ooze_sees_points(ooze, "a", NULL, 3, NULL), -EINVAL);
	ck_assert_int_eq(ooze_sees(ooze, "guard*", 1, 1, NULL), -EINVAL);
	ck_assert_int_eq(ooze_status(NULL), -EINVAL);
	expect_sent("");
}
END_TEST

START_TEST(replies_are_the_same_wherever_they_are_cut)
{
	const char *wire = "item name=a label=\"x\\n y\"\nok new-key=1\n"
			   "event timer.expired name=a\n"
			   "ok bytes=6\nok\nok\n"
			   "error not-found no \"timer\n";

	open_with(OOZE_NONBLOCK);
	ooze_timer_list(ooze, NULL);
	ooze_snapshot(ooze);
	ooze_timer_pause(ooze, "b");
	for (size_t step = (size_t)_i; *wire; ooze_dispatch(ooze, 0))
		wire += write(peer, wire, strnlen(wire, step));
	expect_heard("reply #1 item name<a> label<x\n y> new-key<1>\n"
		     "event timer.expired name<a>\n"
		     "reply #2 bytes<6>ok\nok\n\n"
		     "reply #3 ENOENT no \"timer\n");
}
END_TEST

static const char *const nonsense[] = {
	"hello\n", "ok \xff\n", "ok a=\"\n", "ok bytes=-1\n", "ok bytes=1e30\n", "ok\n", "event\n",
};

START_TEST(nonsense_ends_the_connection_and_fails_the_ticket)
{
	open_with(OOZE_NONBLOCK);
	ooze_snapshot(ooze);
	say(nonsense[_i]);
	ck_assert_int_eq(ooze_dispatch(ooze, 0), 2);
	ck_assert_ptr_eq(strstr(heard.data, "reply #1 EPROTO"), heard.data);
	ck_assert_int_eq(ooze_dispatch(ooze, -1), -ENOTCONN);
	ck_assert(is_readable(0));
}
END_TEST

START_TEST(a_peer_that_never_reads_costs_bounded_memory_and_no_ticket)
{
	size_t tickets = 0;

	open_with(OOZE_NONBLOCK);
	while (ooze_pointer_move(ooze, "p", 1000000, 2000000, NULL) > 0)
		tickets++;
	ck_assert_int_eq(ooze_activity(ooze), -EAGAIN);
	ck_assert_uint_lt(ooze->output.length, 2 * (size_t)LIMIT_UNREAD_BYTES);
	ck_assert_int_eq(ooze_sync(ooze, 0), -ETIMEDOUT);
	ck_assert(!is_readable(0));

	close(peer);
	ck_assert_int_eq(ooze_sync(ooze, -1), 0);
	ck_assert_uint_eq(replies, tickets);
}
END_TEST

START_TEST(a_flood_of_events_is_taken_a_slice_at_a_time)
{
	char events[4096];
	int count = 0;

	open_with(OOZE_NONBLOCK);
	for (size_t i = 0; i < sizeof(events); i++)
		events[i] = "event a\n"[i % 8];
	while (count < 16384 && send(peer, events, sizeof(events), MSG_DONTWAIT) > 0)
		count += 512;
	ck_assert_int_eq(count, 16384);
	ck_assert_int_eq(ooze_dispatch(ooze, 0), 8192);
	ck_assert_int_eq(ooze_dispatch(ooze, 0), 8192);
}
END_TEST

START_TEST(a_reply_that_comes_too_late_answers_nothing_else)
{
	open_with(0);
	ooze_set_timeout(ooze, 1);
	ck_assert_int_eq(ooze_status(ooze), -ETIMEDOUT);
	ck_assert_ptr_null(ooze_reply(ooze));

	say("error invalid late\nevent timer.expired name=a\nok x=1 y=2 visible=yes\n");
	struct ooze_pointer pointer;
	ck_assert_int_eq(ooze_pointer_get(ooze, "p", &pointer), 0);
	ck_assert_double_eq(pointer.y, 2);
	expect_heard("event timer.expired name<a>\n");
}
END_TEST

START_TEST(an_answer_that_is_missing_leaves_the_out_parameter_alone)
{
	struct ooze_timer timer = {.charges = 7};
	bool visible = true;

	open_with(0);
	say("ok state=running\n");
	ck_assert_int_eq(ooze_timer_get(ooze, "a", &timer), -EPROTO);
	say("ok visible=0,0\n");
	ck_assert_int_eq(ooze_sees(ooze, "a", 1, 1, &visible), -EPROTO);
	ck_assert(timer.charges == 7 && visible);
}
END_TEST

START_TEST(being_turned_away_gives_the_reason_and_no_sigpipe)
{
	open_with(0);
	say("error limit too many connections\n");
	close(peer);
	ck_assert_int_eq(ooze_status(ooze), -E2BIG);
	ck_assert_str_eq(ooze_error(ooze), "too many connections");
	ck_assert_int_eq(ooze_status(ooze), -ENOTCONN);
}
END_TEST

START_TEST(a_batch_is_sent_whole_and_is_one_ticket)
{
	open_with(OOZE_NONBLOCK);
	ck_assert_int_eq(ooze_request(ooze, "begin", NULL), 0);
	ck_assert_int_eq(ooze_activity(ooze), 0);
	ck_assert_int_eq(ooze_request(ooze, "", NULL), 0);
	expect_sent("");
	ck_assert_int_eq(ooze_request(ooze, "commit\r\n", NULL), 1);
	expect_sent("begin\nactivity\n\ncommit\n");
	say("ok\nok queued\nitem line=1 result=ok\nok\n");
	expect_heard("reply #1 item line<1> result<ok>\n");
}
END_TEST

START_TEST(a_failure_while_gathering_fails_the_commit)
{
	open_with(0);
	ooze_begin(ooze);
	ooze_activity(ooze);
	ck_assert_int_eq(ooze_status(ooze), -EINVAL);
	ooze_activity(ooze);
	ck_assert_int_eq(ooze_commit(ooze), -EINVAL);
	ck_assert_str_eq(ooze_error(ooze), "line 2: 'status' cannot be part of a batch");
	expect_sent("");
}
END_TEST

START_TEST(reconnecting_renews_watches_but_repeats_no_request)
{
	open_with(OOZE_NONBLOCK | OOZE_RECONNECT);
	int fd = ooze_fd(ooze);
	ooze_watch(ooze, "p1/*");
	ooze_watch(ooze, "p1/*");
	ooze_timer_add(ooze, "credit", 60, NULL);
	say("ok\nok\n");
	close(peer);
	close(listener);
	while (ooze_is_connected(ooze))
		ooze_dispatch(ooze, 0);
	expect_heard("reply #1\nreply #2\nreply #3 ECONNRESET\ndisconnected ECONNRESET\n");
	ck_assert_int_eq(ooze_activity(ooze), -ENOTCONN);

	start_listening();
	while (is_readable(-1) && ooze_dispatch(ooze, 0) == 0)
		continue;
	peer = accept(listener, NULL, NULL);
	expect_sent("watch p1/*\n");
	say("ok\nevent timer.expired name=p1/a\n");
	ck_assert_int_eq(ooze_fd(ooze), fd);
	ck_assert(is_readable(0));
	expect_heard("connected\nevent timer.expired name<p1/a>\n");
	ck_assert(!is_readable(0));
}
END_TEST

START_TEST(a_full_backlog_neither_blocks_nor_is_mistaken_for_no_daemon)
{
	struct ooze *others[2];

	for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
		ck_assert_int_eq(ooze_connect(address.sun_path, 0, &others[i]), 0);
	ck_assert_int_eq(ooze_connect(address.sun_path, 0, &ooze), 0);
	ooze_set_timeout(ooze, 10);
	ck_assert_int_eq(ooze_activity(ooze), -ENOTCONN);

	close(accept(listener, NULL, NULL));
	ck_assert_int_eq(ooze_activity(ooze), -ETIMEDOUT);
	ck_assert(ooze_is_connected(ooze));
	for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
		ooze_destroy(others[i]);
}
END_TEST

START_TEST(a_descriptor_goes_with_its_own_line)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	char line[64] = "";
	struct msghdr header = {
		.msg_iov = &(struct iovec){line, sizeof(line) - 1},
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};

	open_with(OOZE_NONBLOCK);
	say("ok\n");
	ck_assert_int_eq(ooze_request_with_fd(ooze, "display lend", listener), 0);
	ck_assert_int_gt(recvmsg(peer, &header, 0), 0);
	ck_assert_str_eq(line, "display lend\n");
	ck_assert_int_eq(CMSG_FIRSTHDR(&header)->cmsg_type, SCM_RIGHTS);
	expect_heard("");
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, users_text_stays_one_word);
	tcase_add_test(tests, a_request_that_could_be_misread_is_not_sent);
	tcase_add_loop_test(tests, replies_are_the_same_wherever_they_are_cut, 1, 12);
	tcase_add_loop_test(tests, nonsense_ends_the_connection_and_fails_the_ticket, 0,
			    ARRAY_LENGTH(nonsense));
	tcase_add_test(tests, a_peer_that_never_reads_costs_bounded_memory_and_no_ticket);
	tcase_add_test(tests, a_flood_of_events_is_taken_a_slice_at_a_time);
	tcase_add_test(tests, a_reply_that_comes_too_late_answers_nothing_else);
	tcase_add_test(tests, an_answer_that_is_missing_leaves_the_out_parameter_alone);
	tcase_add_test(tests, being_turned_away_gives_the_reason_and_no_sigpipe);
	tcase_add_test(tests, a_batch_is_sent_whole_and_is_one_ticket);
	tcase_add_test(tests, a_failure_while_gathering_fails_the_commit);
	tcase_add_test(tests, reconnecting_renews_watches_but_repeats_no_request);
	tcase_add_test(tests, a_full_backlog_neither_blocks_nor_is_mistaken_for_no_daemon);
	tcase_add_test(tests, a_descriptor_goes_with_its_own_line);
}
