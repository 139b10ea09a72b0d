#include "client/mqtt/state.h"

#include <cjson/cJSON.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/mqtt/record.h"

struct retained {
	char topic[TOPIC_BYTES]; /* first, so that it is the key */
	char *text;
	bool is_current;
};

static int by_topic(const void *a, const void *b)
{
	return strcmp(a, b);
}

static struct retained *find_or_add(struct state *state, const char *topic)
{
	struct retained **found = tfind(topic, &state->retained, by_topic);
	if (found)
		return *found;

	struct retained *retained = calloc(1, sizeof(*retained));
	if (!retained)
		return NULL;
	snprintf(retained->topic, sizeof(retained->topic), "%s", topic);
	if (tsearch(retained, &state->retained, by_topic))
		return retained;
	free(retained);
	return NULL;
}

void state_adopt(struct state *state, const char *topic)
{
	if (strlen(topic) < TOPIC_BYTES)
		find_or_add(state, topic);
}

/* Takes `text`. */
static void retain(struct state *state, const char *leaf, char *text)
{
	char topic[TOPIC_BYTES];
	struct retained *retained = find_or_add(state, cabinet_topic(topic, state->broker, leaf));

	if (!retained || !text || !retained->text || strcmp(retained->text, text) != 0)
		broker_publish(state->broker, topic, text, PUBLISH_RETAINED, NULL);
	if (!retained) {
		free(text);
		return;
	}
	free(retained->text);
	retained->text = text;
	retained->is_current = true;
}

static void destroy_retained(void *retained)
{
	free(((struct retained *)retained)->text);
	free(retained);
}

static void gather_stale(const void *node, VISIT visit, void *stale)
{
	struct retained *retained = *(struct retained *const *)node;

	if (visit != postorder && visit != leaf)
		return;
	if (!retained->is_current)
		buffer_append(stale, node, sizeof(void *));
	retained->is_current = false;
}

static void clear_stale(struct state *state)
{
	struct buffer stale = {0};

	twalk_r(state->retained, gather_stale, &stale);
	for (size_t at = 0; at < stale.length; at += sizeof(void *)) {
		void *retained;

		memcpy(&retained, stale.data + at, sizeof(retained));
		broker_publish(state->broker, retained, "", PUBLISH_RETAINED, NULL);
		tdelete(retained, &state->retained, by_topic);
		destroy_retained(retained);
	}
	buffer_finish(&stale);
}

/* Wildcards, and characters that MQTT forbids, are escaped as in a URL. */
static void publish_timer(struct state *state, const struct ooze_fields *timer)
{
	const char *name = ooze_fields_text(timer, "name");
	size_t length = strnlen(name, LIMIT_NAME_BYTES);
	bool is_allowed = mosquitto_validate_utf8(name, (int)length) == MOSQ_ERR_SUCCESS;
	char path[sizeof("timer/") + 3 * (size_t)LIMIT_NAME_BYTES];
	char *end = stpcpy(path, "timer/");

	for (size_t i = 0; i < length; i++) {
		unsigned char byte = (unsigned char)name[i];
		bool escapes = strchr("+#%", byte) || (!is_allowed && (byte < ' ' || byte > '~'));

		end += snprintf(end, sizeof("%FF"), escapes ? "%%%02X" : "%c", byte);
	}
	retain(state, path, record_to_json(REQUEST_TIMER_LIST, timer));
}

static void publish_timers(struct state *state, cJSON *summary)
{
	const struct ooze_message *reply = ooze_reply(state->daemon);
	const char *game = "";
	bool is_playing = false;
	double credit = 0;

	for (size_t i = 0; i < ooze_message_item_count(reply); i++) {
		const struct ooze_fields *timer = ooze_message_item(reply, i);
		bool persists = ooze_fields_flag(timer, "persist");

		if (!persists && !ooze_fields_flag(timer, "configured"))
			continue;
		publish_timer(state, timer);
		credit += persists ? ooze_fields_number(timer, "remaining", 0) : 0;
		is_playing |= ooze_fields_number(timer, "runs", 0) > 0;
		if (ooze_fields_text(timer, "tag"))
			game = ooze_fields_text(timer, "tag");
	}
	cJSON_AddNumberToObject(summary, "credit", (double)(int64_t)(credit + 0.999));
	cJSON_AddBoolToObject(summary, "playing", is_playing);
	cJSON_AddStringToObject(summary, "game", game);
}

/* NULL if the books cannot be read now. */
static const char *ask_total(struct ooze *daemon, const char *request, const char *key)
{
	return ooze_request(daemon, request, NULL) < 0
		       ? NULL
		       : ooze_fields_text(ooze_message_fields(ooze_reply(daemon)), key);
}

/* Money is text, so that it stays exact. */
static void add_totals(struct ooze *daemon, cJSON *summary)
{
	const char *total = ask_total(daemon, "takings total since=today", "value");

	if (!total || !cJSON_AddStringToObject(summary, "takings", total))
		cJSON_AddNullToObject(summary, "takings");
	total = ask_total(daemon, "usage total since=today kind=visit", "count");
	cJSON_AddRawToObject(summary, "visits", total ? total : "null");
}

int state_publish(struct state *state)
{
	struct ooze *daemon = state->daemon;
	int result = ooze_request(daemon, "status", NULL);

	if (result < 0)
		return result;
	retain(state, "status",
	       record_to_json(REQUEST_STATUS, ooze_message_fields(ooze_reply(daemon))));
	result = ooze_request(daemon, "timer list", NULL);
	if (result < 0)
		return result;

	cJSON *summary = cJSON_CreateObject();
	publish_timers(state, summary);
	add_totals(daemon, summary);
	retain(state, "summary", cJSON_PrintUnformatted(summary));
	cJSON_Delete(summary);
	clear_stale(state);
	return 0;
}

void state_finish(struct state *state)
{
	tdestroy(state->retained, destroy_retained);
}
