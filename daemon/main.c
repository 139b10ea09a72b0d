/* oozed: wires the parts together, and runs the loop. */
#include <malloc.h>
#include <stdlib.h>

#include "daemon/arguments.h"
#include "daemon/input/input.h"
#include "daemon/input/policy.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/kinds.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/timer/holds.h"
#include "daemon/sections.h"
#include "daemon/server/listener.h"
#include "daemon/server/server.h"
#include "daemon/systemd.h"
#include "protocol/field.h"

enum {
	EXIT_USAGE = 2
};

/* From this size on, memory goes back to the system when it is freed. */
enum {
	MAPPED_BYTES = 262144
};

static const int handled_signals[] = {SIGHUP, SIGINT, SIGTERM};

struct daemon {
	struct arguments arguments;
	struct settings *settings;
	uv_loop_t loop;
	uv_signal_t signals[ARRAY_LENGTH(handled_signals)];
	uv_timer_t watchdog;
	struct listeners listeners;
	struct output *output;
	struct scene *scene;
	struct frame_loop frame_loop;
	struct store *store;
	struct server *server;
	struct input *input;
};

static void on_output_changed(void *data)
{
	struct daemon *daemon = data;
	const struct output_status *status = output_status(daemon->output);
	struct buffer fields = {0};

	frame_loop_sync(&daemon->frame_loop);
	scene_set_screen(daemon->scene, &status->screen);
	if (daemon->input) {
		input_screen_changed(daemon->input, status->rotate);
		input_set_session_pointer(daemon->input, status->has_pointer);
	}
	frame_loop_invalidate(&daemon->frame_loop);

	field_text(&fields, "output", status->kind);
	field_boolean(&fields, "visible", status->visible);
	field_text(&fields, "reason", status->reason);
	field_integer(&fields, "width", status->screen.width);
	field_integer(&fields, "height", status->screen.height);
	scene_emit(daemon->scene, "output.changed", "", memory_check(fields.data));
	buffer_finish(&fields);
}

static void on_frame(void *data)
{
	struct daemon *daemon = data;

	frame_loop_draw(&daemon->frame_loop);
}

static void before_input(void *data)
{
	struct daemon *daemon = data;

	frame_loop_sync(&daemon->frame_loop);
}

static void after_input(void *data)
{
	struct daemon *daemon = data;

	scene_settle(daemon->scene);
	frame_loop_invalidate(&daemon->frame_loop);
}

static void on_session_pointer(void *data, const struct session_pointer *pointer)
{
	struct daemon *daemon = data;

	if (daemon->input && !input_follows_session(daemon->input))
		return;
	before_input(daemon);
	pointers_place(daemon->scene, DEFAULT_POINTER, pointer->x, pointer->y);
	pointers_press(daemon->scene, DEFAULT_POINTER, pointer->pressed);
	if (pointer->counts_as_input)
		timers_activity(daemon->scene);
	after_input(daemon);
}

static void on_button(void *data, const char *button, const char *line)
{
	struct daemon *daemon = data;

	server_request(daemon->server, button, line);
}

static int reload(void *data, struct problem *problem)
{
	struct daemon *daemon = data;
	struct settings *old = daemon->settings;
	int error = arguments_load_settings(&daemon->arguments, &daemon->settings, problem);

	if (error) {
		log_error("configuration: %s; the old settings stay", problem->message);
		return error;
	}
	memory_budget_configure(daemon->settings->memory_bytes);
	before_input(daemon);
	sections_apply_looks(daemon->scene, daemon->settings);
	sections_start_timers(daemon->scene, daemon->settings, old);
	sections_show_widgets(daemon->scene, daemon->settings, old);
	after_input(daemon);
	output_configure(daemon->output, &daemon->settings->display);
	if (daemon->input)
		input_configure(daemon->input, daemon->settings);
	settings_destroy(old);
	log_info("the configuration is reloaded");
	return 0;
}

static void on_signal(uv_signal_t *handle, int number)
{
	struct daemon *daemon = handle->data;

	if (number == SIGHUP)
		reload(daemon, &(struct problem){0});
	else
		uv_stop(&daemon->loop);
}

static void start(struct daemon *daemon)
{
	static const struct input_listener listener = {before_input, after_input, on_button};
	const struct output_status *status = output_status(daemon->output);

	daemon->scene = scene_create(&status->screen, scene_kinds);
	sections_apply_looks(daemon->scene, daemon->settings);
	daemon->store = store_create(&daemon->loop, daemon->arguments.state_dir, daemon->scene,
				     daemon->settings->volatile_storage ||
					     daemon->settings->display.kind == OUTPUT_HEADLESS);
	sections_start_timers(daemon->scene, daemon->settings, NULL);
	sections_show_widgets(daemon->scene, daemon->settings, NULL);

	frame_loop_init(&daemon->frame_loop, &daemon->loop, daemon->scene,
			daemon->arguments.manual_clock);
	daemon->frame_loop.output = daemon->output;
	frame_loop_invalidate(&daemon->frame_loop);
	daemon->server = server_create(&daemon->loop, &daemon->listeners, &daemon->frame_loop,
				       daemon->store, &daemon->settings);
	server_set_reload(daemon->server, reload, daemon);
	if (!daemon->arguments.no_input) {
		daemon->input = input_create(&daemon->loop, daemon->scene, daemon->settings,
					     &listener, daemon);
		input_screen_changed(daemon->input, status->rotate);
		server_set_input(daemon->server, daemon->input);
	}

	uv_timer_init(&daemon->loop, &daemon->watchdog);
	systemd_notify_ready(&daemon->watchdog);
}

static void stop(struct daemon *daemon)
{
	systemd_notify_stopping();
	uv_close((uv_handle_t *)&daemon->watchdog, NULL);
	input_destroy(daemon->input);
	daemon->input = NULL;
	server_set_input(daemon->server, NULL);
	server_destroy(daemon->server);
	store_destroy(daemon->store);
	output_destroy(daemon->output);
	frame_loop_finish(&daemon->frame_loop);
}

static int serve(struct daemon *daemon, struct problem *problem)
{
	static const struct output_listener listener = {on_output_changed, on_frame,
							on_session_pointer};

	for (size_t i = 0; i < ARRAY_LENGTH(handled_signals); i++) {
		uv_signal_init(&daemon->loop, &daemon->signals[i]);
		daemon->signals[i].data = daemon;
		uv_signal_start(&daemon->signals[i], on_signal, handled_signals[i]);
	}

	/* The socket comes first: a second daemon must give up before it touches the card. */
	int error = listeners_open(&daemon->listeners, daemon->arguments.socket,
				   daemon->arguments.draw_socket, problem);
	if (!error) {
		memory_budget_configure(daemon->settings->memory_bytes);
		daemon->output =
			output_create(&daemon->loop, &daemon->settings->display, &listener, daemon);
		start(daemon);
		uv_run(&daemon->loop, UV_RUN_DEFAULT);
		stop(daemon);
	}

	for (size_t i = 0; i < ARRAY_LENGTH(handled_signals); i++)
		uv_close((uv_handle_t *)&daemon->signals[i], NULL);
	uv_run(&daemon->loop, UV_RUN_DEFAULT);
	listeners_close(&daemon->listeners);
	scene_destroy(daemon->scene);
	return error;
}

static int run(struct daemon *daemon, struct problem *problem)
{
	if (daemon->arguments.help || daemon->arguments.version) {
		fputs(daemon->arguments.help ? arguments_help : "oozed " PACKAGE_VERSION "\n",
		      stdout);
		return EXIT_SUCCESS;
	}
	if (arguments_load_settings(&daemon->arguments, &daemon->settings, problem)) {
		problem_set(problem, problem->error, "%s (see 'man ooze.conf')", problem->message);
		return EXIT_USAGE;
	}
	if (daemon->arguments.check_config)
		return EXIT_SUCCESS;

	int error = uv_loop_init(&daemon->loop);
	if (error) {
		problem_set(problem, -EIO, "cannot make an event loop: %s", uv_strerror(error));
		return EXIT_FAILURE;
	}
	error = serve(daemon, problem);
	uv_loop_close(&daemon->loop);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct daemon daemon = {0};
	struct problem problem;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES);
#endif

	int status = arguments_parse(&daemon.arguments, argc, argv, &problem)
			     ? EXIT_USAGE
			     : run(&daemon, &problem);
	if (status != EXIT_SUCCESS)
		log_error("%s", problem.message);
	settings_destroy(daemon.settings);
	arguments_finish(&daemon.arguments);
	return status;
}
