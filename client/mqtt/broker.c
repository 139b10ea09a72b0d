#include "client/mqtt/broker.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/mqtt/log.h"

#define PATIENCE_S 10
#define PENDING_MAX 1000

/* The broker drops a longer message, so that none can take the cabinet's memory. */
#define PACKET_BYTES_MAX (2 * LIMIT_LINE_BYTES)

struct pending {
	TAILQ_ENTRY(pending) link;
	int id;
	unsigned flags;
	bool is_awaited;
	char topic[];
};

#define FAIL(broker, ...)                                                                          \
	(void)((broker)->problem.error || problem_set(&(broker)->problem, -EIO, __VA_ARGS__))

const char *broker_user(const struct broker *broker)
{
	return *broker->settings->user ? broker->settings->user : "(anonymous)";
}

const char *cabinet_topic(char topic[TOPIC_BYTES], const struct broker *broker, const char *leaf)
{
	snprintf(topic, TOPIC_BYTES, "ooze/%s/%s", broker->settings->name, leaf);
	return topic;
}

/* Takes what a call of the library returned. */
static void check(struct broker *broker, int result)
{
	const struct mqtt_settings *settings = broker->settings;
	const char *tls_error = broker->tls_error;

	if (result == MOSQ_ERR_SUCCESS)
		return;
	if (strstr(tls_error, "host name verification failed"))
		FAIL(broker, "the broker's certificate is not for the host '%s'", settings->host);
	else if (strstr(tls_error, "certificate verify failed"))
		FAIL(broker,
		     "the certificate of %s is not signed by an authority in %s ('ca-file'), or is "
		     "not valid at this machine's date",
		     settings->host, settings->ca_file);
	else if (*tls_error && !broker->is_connected)
		FAIL(broker, "no TLS with %s, port %d: %s", settings->host, settings->port,
		     tls_error);
	else if (broker->is_connected)
		FAIL(broker, "lost the broker at %s: %s", settings->host,
		     mosquitto_strerror(result));
	else if (result == MOSQ_ERR_CONN_LOST || result == MOSQ_ERR_PROTOCOL ||
		 (result == MOSQ_ERR_ERRNO && errno == ECONNRESET))
		FAIL(broker, "%s hung up; is port %d for MQTT 5 %s TLS?", settings->host,
		     settings->port, *settings->ca_file ? "with" : "without");
	else
		FAIL(broker, "cannot reach the broker at %s, port %d: %s", settings->host,
		     settings->port,
		     result == MOSQ_ERR_ERRNO && errno == EINTR ? "no answer"
								: mosquitto_strerror(result));
}

/* Only the library's log says what is wrong with a certificate. */
static void on_log(struct mosquitto *client, void *data, int level, const char *text)
{
	struct broker *broker = data;

	if (level == MOSQ_LOG_ERR && *broker->settings->ca_file && !*broker->tls_error)
		snprintf(broker->tls_error, sizeof(broker->tls_error), "%s", text);
}

static void on_connect(struct mosquitto *client, void *data, int reason, int flags,
		       const mosquitto_property *properties)
{
	struct broker *broker = data;
	bool is_login =
		reason == MQTT_RC_NOT_AUTHORIZED || reason == MQTT_RC_BAD_USERNAME_OR_PASSWORD;

	broker->is_connected = reason == MQTT_RC_SUCCESS;
	if (is_login && *broker->settings->password)
		FAIL(broker, "the broker refuses the user '%s' with the password in %s",
		     broker_user(broker), broker->settings->password_file);
	else if (is_login)
		FAIL(broker, "the broker wants a password: set 'user' and 'password-file'");
	else if (!broker->is_connected)
		FAIL(broker, "the broker refuses the connection: %s",
		     mosquitto_reason_string(reason));
}

static void await(struct broker *broker, int result, int id, const char *topic, unsigned flags)
{
	struct pending *pending = result ? NULL : calloc(1, sizeof(*pending) + strlen(topic) + 1);

	if (!pending) {
		check(broker, result ? result : MOSQ_ERR_NOMEM);
		return;
	}
	pending->id = id;
	pending->flags = flags;
	memcpy(pending->topic, topic, strlen(topic) + 1);
	TAILQ_INSERT_TAIL(&broker->pending, pending, link);
	broker->pending_count++;
}

static void acknowledge(struct broker *broker, int id, int reason, const char *verb)
{
	struct pending *pending = TAILQ_FIRST(&broker->pending);
	struct problem refusal;

	while (pending && pending->id != id)
		pending = TAILQ_NEXT(pending, link);
	if (!pending)
		return;
	if (reason >= MQTT_RC_UNSPECIFIED) {
		problem_set(&refusal, -EACCES, "the user '%s' may not %s %s: %s",
			    broker_user(broker), verb, pending->topic,
			    reason == MQTT_RC_NOT_AUTHORIZED
				    ? "the broker's access list lacks that permission"
				    : mosquitto_reason_string(reason));
		broker->refusal_count++;
		if (pending->flags & PUBLISH_OPTIONAL)
			log_line("%s", refusal.message);
		else if (!(pending->flags & PUBLISH_PROBE))
			FAIL(broker, "%s", refusal.message);
	}
	TAILQ_REMOVE(&broker->pending, pending, link);
	broker->pending_count--;
	free(pending);
}

static void on_publish(struct mosquitto *client, void *broker, int id, int reason,
		       const mosquitto_property *properties)
{
	acknowledge(broker, id, reason, "write");
}

static void on_subscribe(struct mosquitto *client, void *broker, int id, int count,
			 const int *reasons)
{
	acknowledge(broker, id, count > 0 ? reasons[0] : 0, "read");
}

static void on_unsubscribe(struct mosquitto *client, void *broker, int id)
{
	acknowledge(broker, id, 0, "");
}

static void on_message(struct mosquitto *client, void *data,
		       const struct mosquitto_message *message,
		       const mosquitto_property *properties)
{
	struct broker *broker = data;

	broker->receive(broker->data, message, properties);
}

static void configure(struct broker *broker, const char *will_topic)
{
	const struct mqtt_settings *settings = broker->settings;
	struct mosquitto *client = broker->client;

	mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5);
	mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
	mosquitto_log_callback_set(client, on_log);
	mosquitto_connect_v5_callback_set(client, on_connect);
	mosquitto_publish_v5_callback_set(client, on_publish);
	mosquitto_subscribe_callback_set(client, on_subscribe);
	mosquitto_unsubscribe_callback_set(client, on_unsubscribe);
	mosquitto_message_v5_callback_set(client, on_message);
	if (*settings->ca_file &&
	    mosquitto_tls_set(client, settings->ca_file, NULL, NULL, NULL, NULL))
		FAIL(broker, "cannot read the certificates in %s ('ca-file'): %s",
		     settings->ca_file, strerror(errno));
	if (*settings->user)
		check(broker,
		      mosquitto_username_pw_set(client, settings->user,
						*settings->password ? settings->password : NULL));
	if (will_topic)
		check(broker, mosquitto_will_set(client, will_topic, sizeof("offline") - 1,
						 "offline", 1, true));
}

static void poll_patiently(struct broker *broker, int64_t until_ns)
{
	if (!broker_poll(broker, -1, until_ns) || clock_now_ns() > until_ns + NS_PER_SECOND)
		FAIL(broker, "the broker at %s, port %d, has not answered for %d s",
		     broker->settings->host, broker->settings->port, PATIENCE_S);
}

int broker_open(struct broker *broker, const char *will_topic)
{
	const struct mqtt_settings *settings = broker->settings;
	mosquitto_property *properties = NULL;

	/* With a fixed ID, the will of a connection that was cut is sent before the next begins. */
	TAILQ_INIT(&broker->pending);
	broker->client = mosquitto_new(will_topic, true, broker);
	if (!broker->client)
		return problem_set(&broker->problem, -ENOMEM, "out of memory");
	configure(broker, will_topic);
	check(broker, mosquitto_property_add_int32(&properties, MQTT_PROP_MAXIMUM_PACKET_SIZE,
						   PACKET_BYTES_MAX));

	/* The library has no timeout for connect(), but a signal ends it. */
	alarm(PATIENCE_S);
	if (!broker->problem.error)
		check(broker,
		      mosquitto_connect_bind_v5(broker->client, settings->host, settings->port,
						BROKER_KEEP_ALIVE_S, NULL, properties));
	alarm(0);
	mosquitto_property_free_all(&properties);

	int64_t until_ns = clock_deadline_ns(PATIENCE_S * 1000);
	while (!broker->problem.error && !broker->is_connected)
		poll_patiently(broker, until_ns);
	return broker->problem.error;
}

void broker_close(struct broker *broker)
{
	mosquitto_destroy(broker->client);
	for (struct pending *next, *at = TAILQ_FIRST(&broker->pending); at; at = next) {
		next = TAILQ_NEXT(at, link);
		free(at);
	}
}

/*
 * At QoS 0. The session ends with the connection, so QoS 1 would promise no more, and a message
 * that is too long would take up one of the broker's slots for unacknowledged messages.
 */
void broker_subscribe(struct broker *broker, const char *filter, int options)
{
	int id = 0;
	int result = mosquitto_subscribe_v5(broker->client, &id, filter, 0, options, NULL);

	await(broker, result, id, filter, PUBLISH_OPTIONAL);
}

void broker_unsubscribe(struct broker *broker, const char *filter)
{
	int id = 0;
	int result = mosquitto_unsubscribe(broker->client, &id, filter);

	await(broker, result, id, filter, PUBLISH_OPTIONAL);
}

void broker_publish(struct broker *broker, const char *topic, const char *text, unsigned flags,
		    const mosquitto_property *properties)
{
	int id = 0;
	int result = MOSQ_ERR_NOMEM;

	if (broker->problem.error)
		return;
	if (text)
		result = mosquitto_publish_v5(broker->client, &id, topic, (int)strlen(text), text,
					      1, flags & PUBLISH_RETAINED, properties);
	await(broker, result, id, topic, flags);
}

bool broker_is_congested(const struct broker *broker)
{
	return broker->pending_count >= PENDING_MAX;
}

bool broker_poll(struct broker *broker, int fd, int64_t until_ns)
{
	struct mosquitto *client = broker->client;
	struct pollfd fds[] = {
		{mosquitto_socket(client), mosquitto_want_write(client) ? POLLIN | POLLOUT : POLLIN,
		 0},
		{fd, POLLIN, 0},
	};
	struct timespec timeout = clock_timespec(MAX(until_ns - clock_now_ns(), 0));

	if (fds[0].fd < 0)
		check(broker, MOSQ_ERR_CONN_LOST);
	if (broker->problem.error || ppoll(fds, 2, &timeout, NULL) == 0)
		return false;
	if (fds[0].revents & ~POLLOUT)
		check(broker, mosquitto_loop_read(client, 1));
	if (!broker->problem.error && mosquitto_want_write(client))
		check(broker, mosquitto_loop_write(client, 1));
	return true;
}

int broker_flush(struct broker *broker)
{
	int64_t until_ns = 0;
	struct pending *pending;
	int oldest_id = -1;

	TAILQ_FOREACH(pending, &broker->pending, link)
		pending->is_awaited = true;
	while (!broker->problem.error && (pending = TAILQ_FIRST(&broker->pending)) &&
	       pending->is_awaited) {
		if (pending->id != oldest_id)
			until_ns = clock_deadline_ns(PATIENCE_S * 1000);
		oldest_id = pending->id;
		poll_patiently(broker, until_ns);
	}
	return broker->problem.error;
}
