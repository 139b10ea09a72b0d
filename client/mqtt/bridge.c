#include "client/mqtt/bridge.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "client/mqtt/book.h"
#include "client/mqtt/discovery.h"
#include "client/mqtt/log.h"
#include "client/mqtt/record.h"
#include "client/mqtt/remote.h"
#include "client/mqtt/state.h"
#include "common/array.h"

#define HOME_ASSISTANT_STATUS "homeassistant/status"

#define KEEP_ALIVE_NS (30 * NS_PER_SECOND)

/* Events that come together share an update. */
#define UPDATE_DELAY_NS (200 * NS_PER_MS)

/* A row of the usage is stored a moment after its event, so a second update follows. */
#define SETTLE_NS (2 * NS_PER_SECOND)

#define RETRY_FIRST_NS (250 * NS_PER_MS)
#define RETRY_MAX_NS (30 * NS_PER_SECOND)

/* The topics that it must be able to read. */
static const char *const inputs[] = {"request", "notify", "sent"};

struct session {
	struct broker broker;
	struct remote remote;
	struct state state;
	struct book books[2];
	bool has_echoed[ARRAY_LENGTH(inputs)];
	bool is_resumed; /* what the broker had retained has been read */
	bool is_online;
	bool needs_discovery;
	int64_t update_ns;
	int64_t settle_ns;
	int64_t keep_alive_ns;
};

static void note_change(struct session *session)
{
	int64_t now_ns = clock_now_ns();

	session->update_ns = MIN(session->update_ns, now_ns + UPDATE_DELAY_NS);
	session->settle_ns = now_ns + SETTLE_NS;
}

static void on_daemon_message(void *data, const struct ooze_message *message)
{
	struct session *session = data;
	struct broker *broker = &session->broker;
	char topic[TOPIC_BYTES];

	if (ooze_message_kind(message) != OOZE_EVENT)
		return;
	note_change(session);
	if (broker_is_congested(broker))
		return;

	char *json = event_to_json(message);
	broker_publish(broker, cabinet_topic(topic, broker, "event"), json, PUBLISH_OPTIONAL, NULL);
	free(json);
}

/* The answer carries the request's correlation data, but goes to no topic that the sender names. */
static void answer(struct session *session, const char *line, size_t length,
		   const mosquitto_property *properties)
{
	struct broker *broker = &session->broker;
	mosquitto_property *echoed = NULL;
	struct buffer text = {0};
	char topic[TOPIC_BYTES];
	void *correlation = NULL;
	uint16_t size = 0;

	if (mosquitto_property_read_binary(properties, MQTT_PROP_CORRELATION_DATA, &correlation,
					   &size, false))
		mosquitto_property_add_binary(&echoed, MQTT_PROP_CORRELATION_DATA, correlation,
					      size);
	remote_request(&session->remote, line, length, &text);
	if (!broker_is_congested(broker))
		broker_publish(broker, cabinet_topic(topic, broker, "reply"),
			       text.failed ? NULL : text.data, PUBLISH_OPTIONAL, echoed);
	note_change(session);
	mosquitto_property_free_all(&echoed);
	free(correlation);
	buffer_finish(&text);
}

static void take_retained(struct session *session, const char *topic, const char *leaf,
			  const char *text)
{
	if (strncmp(leaf, "timer/", strlen("timer/")) == 0)
		state_adopt(&session->state, topic);
	for (size_t i = 0; i < ARRAY_LENGTH(session->books); i++) {
		struct book *book = &session->books[i];

		if (strncmp(leaf, "sent/", strlen("sent/")) == 0 &&
		    strcmp(leaf + strlen("sent/"), book->name) == 0)
			snprintf(book->position, sizeof(book->position), "%s", text);
	}
}

static void on_broker_message(void *data, const struct mosquitto_message *message,
			      const mosquitto_property *properties)
{
	struct session *session = data;
	const char *text = message->payloadlen > 0 ? message->payload : "";
	size_t length = (size_t)message->payloadlen;
	char prefix[TOPIC_BYTES];
	size_t prefix_length = strlen(cabinet_topic(prefix, &session->broker, ""));

	if (strcmp(message->topic, HOME_ASSISTANT_STATUS) == 0 && strcmp(text, "online") == 0) {
		session->needs_discovery = true;
		note_change(session);
	}
	if (strncmp(message->topic, prefix, prefix_length) != 0)
		return;

	const char *leaf = message->topic + prefix_length;
	if (message->retain) {
		if (!session->is_resumed)
			take_retained(session, message->topic, leaf, text);
	} else if (length == 0) {
		for (size_t i = 0; i < ARRAY_LENGTH(inputs); i++)
			session->has_echoed[i] |= strcmp(leaf, inputs[i]) == 0;
	} else if (strcmp(leaf, "request") == 0) {
		answer(session, text, length, properties);
	} else if (strcmp(leaf, "notify") == 0) {
		remote_notify(&session->remote, text, length);
	}
}

static int open_daemon(struct session *session, struct problem *problem)
{
	struct remote *remote = &session->remote;
	int result = ooze_connect(NULL, 0, &remote->full);

	if (result == 0)
		result = ooze_connect(NULL, 0, &remote->restricted);
	if (result < 0)
		return problem_set(problem, result, "cannot reach the daemon at %s: %s",
				   ooze_default_socket(),
				   result == -ENOTCONN ? "it is not running" : strerror(-result));
	if (ooze_request(remote->restricted, "restrict", NULL) < 0)
		return problem_set(problem, -EIO, "%s", ooze_error(remote->restricted));

	/* This fails if libooze has fallen back on the draw socket. */
	if (ooze_request(remote->full, "books get", NULL) < 0 ||
	    ooze_request(remote->full, "watch", NULL) < 0)
		return problem_set(problem, -EIO, "%s", ooze_error(remote->full));
	session->state = (struct state){.daemon = remote->full, .broker = &session->broker};
	ooze_set_handler(remote->full, on_daemon_message, session);
	return 0;
}

/*
 * Mosquitto grants every subscription, and then withholds what the access list forbids. So the
 * bridge sends itself an empty message on each input. That also waits out the retained messages.
 */
static void subscribe(struct session *session)
{
	const int live = MQTT_SUB_OPT_SEND_RETAIN_NEVER | MQTT_SUB_OPT_RETAIN_AS_PUBLISHED;
	struct broker *broker = &session->broker;
	char topic[TOPIC_BYTES];

	broker_subscribe(broker, cabinet_topic(topic, broker, "sent/#"), 0);
	broker_subscribe(broker, cabinet_topic(topic, broker, "timer/#"), 0);
	broker_subscribe(broker, cabinet_topic(topic, broker, "request"), live);
	broker_subscribe(broker, cabinet_topic(topic, broker, "notify"), live);
	broker_subscribe(broker, HOME_ASSISTANT_STATUS, MQTT_SUB_OPT_SEND_RETAIN_NEVER);
	for (size_t i = 0; i < ARRAY_LENGTH(inputs); i++)
		broker_publish(broker, cabinet_topic(topic, broker, inputs[i]), "", PUBLISH_PROBE,
			       NULL);
	broker_flush(broker);
	broker_unsubscribe(broker, cabinet_topic(topic, broker, "sent/#"));
	broker_unsubscribe(broker, cabinet_topic(topic, broker, "timer/#"));
	if (broker_flush(broker) < 0)
		return;

	for (size_t i = 0; i < ARRAY_LENGTH(inputs) && broker->refusal_count == 0; i++)
		if (!session->has_echoed[i])
			log_line("the user '%s' may not read %s: the broker's access list lacks "
				 "that "
				 "permission",
				 broker_user(broker), cabinet_topic(topic, broker, inputs[i]));
	for (size_t i = 0; i < ARRAY_LENGTH(session->books); i++)
		book_resume(&session->books[i], broker->settings->state_dir);
	session->is_resumed = true;
}

/* This is the keep-alive too. */
static void say_online(struct session *session)
{
	struct broker *broker = &session->broker;
	mosquitto_property *expiry = NULL;
	char topic[TOPIC_BYTES];

	mosquitto_property_add_int32(&expiry, MQTT_PROP_MESSAGE_EXPIRY_INTERVAL, ONLINE_EXPIRY_S);
	broker_publish(broker, cabinet_topic(topic, broker, "availability"), "online",
		       PUBLISH_RETAINED, expiry);
	mosquitto_property_free_all(&expiry);
	session->keep_alive_ns = clock_now_ns() + KEEP_ALIVE_NS;
}

/* Fails only for the daemon. A backlog of rows goes a few in each update, so it starves nothing. */
static int update(struct session *session)
{
	struct broker *broker = &session->broker;
	struct ooze *daemon = session->remote.full;
	int result = state_publish(&session->state);

	if (result < 0)
		return result;
	session->update_ns = NEVER;
	if (session->settle_ns <= clock_now_ns())
		session->settle_ns = NEVER;
	if (session->keep_alive_ns <= clock_now_ns() || session->needs_discovery)
		say_online(session);
	for (size_t i = 0; i < ARRAY_LENGTH(session->books); i++)
		if (book_send(&session->books[i], daemon, broker))
			session->update_ns = 0;
	if (broker_flush(broker) < 0)
		return 0;

	if (!session->is_online)
		log_line("online at %s as ooze/%s", broker->settings->host, broker->settings->name);
	session->is_online = true;
	if (session->needs_discovery)
		discovery_publish(broker, daemon);
	session->needs_discovery = false;
	return 0;
}

static void serve(struct session *session, struct problem *problem)
{
	struct broker *broker = &session->broker;
	struct remote *remote = &session->remote;
	char topic[TOPIC_BYTES];

	if (broker_open(broker, cabinet_topic(topic, broker, "availability")) == 0)
		subscribe(session);
	while (!broker->problem.error) {
		int64_t due_ns =
			MIN(MIN(session->update_ns, session->settle_ns), session->keep_alive_ns);
		struct ooze *failed =
			ooze_is_connected(remote->restricted) ? NULL : remote->restricted;

		if (due_ns > clock_now_ns())
			broker_poll(broker, ooze_fd(remote->full), due_ns);
		else if (update(session) < 0)
			failed = remote->full;
		if (!failed && ooze_dispatch(remote->full, 0) < 0)
			failed = remote->full;
		if (failed) {
			problem_set(&broker->problem, -EIO, "lost the daemon: %s",
				    ooze_error(failed));
			break;
		}
	}
	*problem = broker->problem;
	broker_close(broker);
}

/* Returns whether it got as far as being online. */
static bool run_session(const struct mqtt_settings *settings)
{
	struct session session = {
		.broker = {.settings = settings, .receive = on_broker_message, .data = &session},
		.remote.allows_credit = settings->credit,
		.books = {{.name = "takings", .list = REQUEST_TAKINGS_LIST},
			  {.name = "usage", .list = REQUEST_USAGE_LIST}},
		.needs_discovery = true,
	};
	struct problem problem;

	if (open_daemon(&session, &problem) == 0)
		serve(&session, &problem);
	log_line("%s", problem.message);
	state_finish(&session.state);
	ooze_destroy(session.remote.full);
	ooze_destroy(session.remote.restricted);
	return session.is_online;
}

void bridge_run(const struct mqtt_settings *settings)
{
	for (int64_t delay_ns = RETRY_FIRST_NS;; delay_ns = MIN(2 * delay_ns, RETRY_MAX_NS)) {
		if (run_session(settings))
			delay_ns = RETRY_FIRST_NS;
		clock_sleep_until(clock_now_ns() + delay_ns);
	}
}
