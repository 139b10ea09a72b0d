#include <getopt.h>
#include <signal.h>
#include <unistd.h>

#include "client/mqtt/bridge.h"
#include "client/mqtt/broker.h"
#include "client/mqtt/log.h"
#include "client/mqtt/table.h"

#define DEFAULT_CONFIG SYSCONFDIR "/ooze/mqtt.conf"

/* MQTT does not mark the last retained message, so the list ends with this much silence. */
#define QUIET_NS (200 * NS_PER_MS)

enum status {
	STATUS_WELL,
	STATUS_ATTENTION,
	STATUS_INVALID,
	STATUS_NO_BROKER,
};

static const char usage[] =
	"Usage: ooze-mqtt [--config FILE] [--list]\n"
	"Connects this cabinet to an MQTT broker, or lists the cabinets that are on it.\n"
	"\n"
	"  --config FILE  the settings (default " DEFAULT_CONFIG ")\n"
	"  --list         print a table; the status is 1 if a cabinet needs attention\n"
	"  --version      print the version\n"
	"  --help         print this\n";

struct listing {
	struct table table;
	int64_t until_ns;
};

static void on_message(void *data, const struct mosquitto_message *message,
		       const mosquitto_property *properties)
{
	struct listing *listing = data;

	table_take(&listing->table, message->topic,
		   message->payloadlen > 0 ? message->payload : "");
	if (message->retain)
		listing->until_ns = clock_now_ns() + QUIET_NS;
}

static enum status list(const struct mqtt_settings *settings)
{
	struct listing listing = {0};
	struct broker broker = {.settings = settings, .receive = on_message, .data = &listing};
	enum status status = STATUS_ATTENTION;

	if (broker_open(&broker, NULL) == 0) {
		broker_subscribe(&broker, "ooze/+/availability", 0);
		broker_subscribe(&broker, "ooze/+/status", 0);
		broker_subscribe(&broker, "ooze/+/summary", 0);
		broker_flush(&broker);

		/* On a slow link, this answer comes after the messages, however long they take. */
		broker_unsubscribe(&broker, "ooze/none");
		broker_flush(&broker);
	}
	listing.until_ns = clock_now_ns() + QUIET_NS;
	while (!broker.problem.error && clock_now_ns() < listing.until_ns)
		broker_poll(&broker, -1, listing.until_ns);

	if (broker.problem.error) {
		log_line("%s", broker.problem.message);
		status = STATUS_NO_BROKER;
	} else if (listing.table.count == 0) {
		log_line("no cabinet is on the broker, or its access list lacks the permission for "
			 "the user '%s' to read ooze/#",
			 broker_user(&broker));
	} else if (table_print(&listing.table, stdout) == 0) {
		status = STATUS_WELL;
	}
	if (broker.is_connected)
		mosquitto_disconnect(broker.client);
	broker_close(&broker);
	table_finish(&listing.table);
	return status;
}

/* There is nothing to save, and the broker sends the will. */
static void on_stop(int number)
{
	_exit(STATUS_WELL);
}

static void on_alarm(int number)
{
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{"config", required_argument, NULL, 'c'},
		{"list", no_argument, NULL, 'l'},
		{"version", no_argument, NULL, 'V'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	static struct mqtt_settings settings;
	const char *path = DEFAULT_CONFIG;
	struct problem problem;
	bool lists = false;
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) == 'c' || option == 'l') {
		path = option == 'c' ? optarg : path;
		lists |= option == 'l';
	}
	if (option == 'h' || option == 'V') {
		fputs(option == 'h' ? usage : "ooze-mqtt " PACKAGE_VERSION "\n", stdout);
		return STATUS_WELL;
	}
	if (option != -1 || optind < argc) {
		fputs(usage, stderr);
		return STATUS_INVALID;
	}
	if (mqtt_settings_load(&settings, path, &problem) < 0) {
		log_line("%s", problem.message);
		return STATUS_INVALID;
	}

	mosquitto_lib_init();
	signal(SIGPIPE, SIG_IGN);
	sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
	if (lists)
		return (int)list(&settings);
	signal(SIGTERM, on_stop);
	signal(SIGINT, on_stop);
	bridge_run(&settings);
}
