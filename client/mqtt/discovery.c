#include "client/mqtt/discovery.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/fields.h"
#include "common/array.h"

/* `options` are more of its keys and values, in turn. */
static const struct entity {
	const char *id;
	const char *platform;
	const char *name;
	const char *leaf;
	const char *options[7];
} entities[] = {
	{"alive",
	 "binary_sensor",
	 "Alive",
	 "availability",
	 {"device_class", "connectivity", "payload_on", "online", "payload_off", "offline"}},
	{"visible",
	 "binary_sensor",
	 "Visible",
	 "status",
	 {"value_template", "{{ 'ON' if value_json.visible else 'OFF' }}"}},
	{"storage",
	 "binary_sensor",
	 "Storage",
	 "status",
	 {"value_template", "{{ 'OFF' if value_json.storage == 'ok' else 'ON' }}", "device_class",
	  "problem"}},
	{"credit",
	 "sensor",
	 "Credit",
	 "summary",
	 {"value_template", "{{ value_json.credit }}", "device_class", "duration",
	  "unit_of_measurement", "s"}},
	{"game",
	 "sensor",
	 "Game",
	 "summary",
	 {"value_template",
	  "{{ value_json.game[:255] or ('playing' if value_json.playing else 'idle') }}"}},
	{"takings",
	 "sensor",
	 "Takings today",
	 "summary",
	 {"value_template", "{{ value_json.takings }}"}},
	{"visits",
	 "sensor",
	 "Visits today",
	 "summary",
	 {"value_template", "{{ value_json.visits }}", "state_class", "total_increasing"}},
	{"notice", "text", "Notice", "notify", {NULL}},
};

static void add_entity(cJSON *components, const struct broker *broker, const struct entity *entity)
{
	cJSON *component = cJSON_AddObjectToObject(components, entity->id);
	bool is_command = strcmp(entity->platform, "text") == 0;
	char text[TOPIC_BYTES];

	snprintf(text, sizeof(text), "ooze_%s_%s", broker->settings->name, entity->id);
	cJSON_AddStringToObject(component, "unique_id", text);
	cJSON_AddStringToObject(component, "platform", entity->platform);
	cJSON_AddStringToObject(component, "name", entity->name);
	cJSON_AddStringToObject(component, is_command ? "command_topic" : "state_topic",
				cabinet_topic(text, broker, entity->leaf));
	for (const char *const *option = entity->options; *option; option += 2)
		cJSON_AddStringToObject(component, option[0], option[1]);

	/* Alive must read "off" when the others are unavailable, so that an alarm can use it. */
	if (strcmp(entity->leaf, "availability") == 0)
		cJSON_AddNumberToObject(component, "expire_after", ONLINE_EXPIRY_S);
	else
		cJSON_AddStringToObject(component, "availability_topic",
					cabinet_topic(text, broker, "availability"));
}

static void add_currency(cJSON *takings, struct ooze *daemon)
{
	ooze_request(daemon, "books get", NULL);

	const char *currency = fields_text(reply_fields(daemon), "currency");
	if (*currency) {
		cJSON_AddStringToObject(takings, "device_class", "monetary");
		cJSON_AddStringToObject(takings, "unit_of_measurement", currency);
	}
}

void discovery_publish(struct broker *broker, struct ooze *daemon)
{
	const char *name = broker->settings->name;
	cJSON *root = cJSON_CreateObject();
	cJSON *device = cJSON_AddObjectToObject(root, "device");
	cJSON *origin = cJSON_AddObjectToObject(root, "origin");
	cJSON *components = cJSON_AddObjectToObject(root, "components");
	char text[TOPIC_BYTES];

	snprintf(text, sizeof(text), "ooze_%s", name);
	cJSON_AddStringToObject(device, "identifiers", text);
	cJSON_AddStringToObject(device, "name", name);
	cJSON_AddStringToObject(device, "model", "ooze");
	cJSON_AddStringToObject(origin, "name", "ooze-mqtt");
	cJSON_AddStringToObject(origin, "sw_version", PACKAGE_VERSION);
	for (size_t i = 0; i < ARRAY_LENGTH(entities); i++)
		add_entity(components, broker, &entities[i]);
	add_currency(cJSON_GetObjectItem(components, "takings"), daemon);

	/* The name is a whole level of the topic, so that an access list can match it with %u. */
	char *json = cJSON_PrintUnformatted(root);
	snprintf(text, sizeof(text), "homeassistant/device/%s/config", name);
	broker_publish(broker, text, json, PUBLISH_RETAINED | PUBLISH_OPTIONAL, NULL);
	free(json);
	cJSON_Delete(root);
}
