/*
 * One connection to the broker, in MQTT 5, whose acknowledgements say why a message is refused.
 * It never reconnects, so nothing is queued while the broker is down. The first failure stays in
 * `problem`, and later calls do nothing, so a caller checks once.
 */
#pragma once

#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <sys/queue.h>

#include "client/mqtt/settings.h"
#include "common/clock.h"

/* The bridge must publish this often. The broker sends the will after half as long again. */
#define BROKER_KEEP_ALIVE_S 40

/* Enough for ooze/NAME/timer/ and a timer's name with every byte escaped. */
#define TOPIC_BYTES 320

enum publish_flag {
	PUBLISH_RETAINED = 1 << 0,
	PUBLISH_OPTIONAL = 1 << 1, /* a refusal is logged, and is no failure */
	PUBLISH_PROBE = 1 << 2,    /* a refusal is only counted */
};

/* Set the first three, and zero the rest. */
struct broker {
	const struct mqtt_settings *settings;
	void (*receive)(void *data, const struct mosquitto_message *message,
			const mosquitto_property *properties);
	void *data;

	struct problem problem;
	struct mosquitto *client;
	bool is_connected;
	TAILQ_HEAD(, pending) pending; /* what the broker has yet to acknowledge */
	size_t pending_count;
	size_t refusal_count;
	char tls_error[256];
};

/* Waits for the broker's answer. With a `will_topic`, the broker retains "offline" there. */
int broker_open(struct broker *broker, const char *will_topic);

/* The broker then sends the will. */
void broker_close(struct broker *broker);

/* `options` are MQTT_SUB_OPT_*. */
void broker_subscribe(struct broker *broker, const char *filter, int options);
void broker_unsubscribe(struct broker *broker, const char *filter);

/* At QoS 1. A `text` that is NULL stands for one that memory ran out for. */
void broker_publish(struct broker *broker, const char *topic, const char *text, unsigned flags,
		    const mosquitto_property *properties);

/* Whether so much is unacknowledged that what can be dropped should be. */
bool broker_is_congested(const struct broker *broker);

/* Sleeps until the broker or `fd` has something, and handles the broker's. Returns if either had.
 */
bool broker_poll(struct broker *broker, int fd, int64_t until_ns);

/* Waits until all that was sent before is acknowledged. Messages are received meanwhile. */
int broker_flush(struct broker *broker);

/* The user, for messages. */
const char *broker_user(const struct broker *broker);

/* Writes ooze/NAME/LEAF, and returns `topic`. */
const char *cabinet_topic(char topic[TOPIC_BYTES], const struct broker *broker, const char *leaf);
