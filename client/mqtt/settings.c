#include "client/mqtt/settings.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/array.h"
#include "common/text.h"
#include "protocol/config-reader.h"
#include "protocol/options.h"

#define SYSTEM_CA_FILE "/etc/ssl/certs/ca-certificates.crt"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SIZE_OF(member) sizeof(((struct mqtt_settings *)NULL)->member)
#define TEXT_KEY(key, member)                                                                      \
	{.name = (key), .type = VALUE_TEXT, .max = SIZE_OF(member) - 1},                           \
		offsetof(struct mqtt_settings, member)

static const struct key {
	struct field field;
	size_t offset;
} keys[] = {
	{TEXT_KEY("host", host)},
	{{.name = "port", .type = VALUE_INTEGER, .min = 1, .max = 65535},
	 offsetof(struct mqtt_settings, port)},
	{TEXT_KEY("name", name)},
	{TEXT_KEY("user", user)},
	{TEXT_KEY("password-file", password_file)},
	{TEXT_KEY("ca-file", ca_file)},
	{{.name = "credit", .type = VALUE_BOOLEAN}, offsetof(struct mqtt_settings, credit)},
	{TEXT_KEY("state-dir", state_dir)},
};

static int take_section(void *settings, const char *heading, const char *origin,
			struct problem *problem)
{
	return text_equal(heading, "mqtt")
		       ? 0
		       : problem_set(problem, -EINVAL, "the only section is [mqtt]");
}

static int set_key(char *settings, const struct key *key, const char *text, struct problem *problem)
{
	struct value value;

	if (!text && key->field.type != VALUE_BOOLEAN)
		return problem_set(problem, -EINVAL, "'%s' needs a value", key->field.name);
	if (value_parse(&key->field, text ? text : "yes", &value, problem) < 0)
		return problem_prefix(problem, "%s: ", key->field.name);
	if (key->field.type == VALUE_BOOLEAN)
		memcpy(settings + key->offset, &value.boolean, sizeof(value.boolean));
	else if (key->field.type == VALUE_INTEGER)
		memcpy(settings + key->offset, &value.integer, sizeof(value.integer));
	else
		memcpy(settings + key->offset, value.text, strlen(value.text) + 1);
	return 0;
}

static int take_key(void *settings, const char *name, const char *text, bool quoted,
		    struct problem *problem)
{
	struct nearest nearest = {.word = name};

	if (text_equal(name, "password"))
		return problem_set(problem, -EINVAL,
				   "put the password in a file of its own, and name that with "
				   "'password-file'");
	for (size_t i = 0; i < ARRAY_LENGTH(keys); i++) {
		if (text_equal(name, keys[i].field.name))
			return set_key(settings, &keys[i], text, problem);
		nearest_offer(&nearest, keys[i].field.name);
	}
	return problem_set(problem, -EINVAL, "there is no key '%.64s'%s", name,
			   nearest_hint(&nearest, ""));
}

static void begin(void *settings)
{
	*(struct mqtt_settings *)settings = (struct mqtt_settings){0};
}

/* By its spelling alone: what a name resolves to is for the network to say. */
static bool is_loopback(const char *host)
{
	struct in_addr address;

	if (inet_pton(AF_INET, host, &address) == 1)
		return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return text_equal(host, "localhost") || strcmp(host, "::1") == 0;
}

static bool is_cabinet_name(const char *name)
{
	size_t length = strspn(name, CABINET_NAME_LETTERS);

	return length > 0 && length <= LIMIT_NAME_BYTES && !name[length];
}

#define DEFAULT(member, text)                                                                      \
	(void)(*settings->member || snprintf(settings->member, SIZE_OF(member), "%.*s",            \
					     (int)SIZE_OF(member) - 1, (text)))

static int complete(struct mqtt_settings *settings, struct problem *problem)
{
	const char *state_dir = getenv("STATE_DIRECTORY");
	char machine[HOST_NAME_MAX + 1] = "";
	struct in6_addr address;

	if (!*settings->host)
		return problem_set(problem, -EINVAL, "[mqtt] needs the broker's 'host'");
	if (strpbrk(settings->host, ":/@ ") && inet_pton(AF_INET6, settings->host, &address) != 1)
		return problem_set(problem, -EINVAL,
				   "'host' is only a name or an address; 'port' has its own key");

	gethostname(machine, sizeof(machine) - 1);
	machine[strcspn(machine, ".")] = '\0';
	DEFAULT(name, is_cabinet_name(settings->user) ? settings->user : machine);
	if (!is_cabinet_name(settings->name))
		return problem_set(problem, -EINVAL,
				   "'name' may have only A to Z, a to z, digits, - and _, not '%s'",
				   settings->name);
	DEFAULT(user, *settings->password_file ? settings->name : "");
	DEFAULT(ca_file, is_loopback(settings->host) ? "" : SYSTEM_CA_FILE);
	DEFAULT(state_dir, state_dir ? state_dir : LOCALSTATEDIR "/lib/ooze-mqtt");
	if (!settings->port)
		settings->port = *settings->ca_file ? 8883 : 1883;
	return 0;
}

int mqtt_settings_parse(struct mqtt_settings *settings, const char *path, const char *text,
			size_t length, struct problem *problem)
{
	struct reader_sink sink = {begin, take_section, take_key, settings};
	int error = reader_read_text(path, text, length, &sink, problem);

	if (!error && complete(settings, problem) < 0)
		return problem_prefix(problem, "%s: ", path);
	return error;
}

int read_small_file(const char *path, char *text, size_t size, struct problem *problem)
{
	FILE *file = fopen(path, "re");
	size_t length = file ? fread(text, 1, size, file) : 0;
	int result = (int)length;

	if (!file || ferror(file))
		result = problem_set(problem, -EINVAL, "cannot read %s: %s", path, strerror(errno));
	else if (length == size)
		result =
			problem_set(problem, -E2BIG, "%s is longer than %zu bytes", path, size - 1);
	else
		text[length] = '\0';
	if (file)
		fclose(file);
	return result;
}

static int read_password(struct mqtt_settings *settings, struct problem *problem)
{
	char text[sizeof(settings->password)];
	int length = read_small_file(settings->password_file, text, sizeof(text), problem);

	if (length < 0)
		return length;

	size_t mark = strlen(BYTE_ORDER_MARK);
	const char *line = strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? text + mark : text;

	memcpy(settings->password, line, strcspn(line, "\r\n"));
	if (!*settings->password || strlen(text) != (size_t)length)
		return problem_set(problem, -EINVAL,
				   "the first line of %s must be the password, in UTF-8",
				   settings->password_file);
	return 0;
}

int mqtt_settings_load(struct mqtt_settings *settings, const char *path, struct problem *problem)
{
	char text[LIMIT_LINE_BYTES];
	int result = read_small_file(path, text, sizeof(text), problem);

	if (result >= 0)
		result = mqtt_settings_parse(settings, path, text, (size_t)result, problem);
	if (result == 0 && *settings->password_file)
		result = read_password(settings, problem);
	return result;
}
