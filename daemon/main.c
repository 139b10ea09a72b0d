/* oozed: wires the parts together, and runs the loop. */
#include <malloc.h>
#include <stdlib.h>

#include "daemon/arguments.h"
#include "daemon/config/mistakes.h"
#include "daemon/core/core.h"
#include "daemon/credit/credit.h"
#include "daemon/date-watch.h"
#include "daemon/input/input.h"
#include "daemon/input/nodes/watchdog.h"
#include "daemon/input/policy.h"
#include "daemon/input/window-input.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/reload.h"
#include "daemon/requests/fonts.h"
#include "daemon/requests/handlers.h"
#include "daemon/rules/rules.h"
#include "daemon/scene/kinds.h"
#include "daemon/screens.h"
#include "daemon/sections.h"
#include "daemon/server/listener.h"
#include "daemon/server/server.h"
#include "daemon/store/store.h"
#include "daemon/systemd.h"

enum {
	EXIT_USAGE = 2
};

/* From this size on, memory goes back to the system when it is freed. */
enum {
	MAPPED_BYTES = 262144
};

static const int handled_signals[] = {SIGHUP, SIGINT, SIGTERM};

struct daemon {
	struct services services; /* first, since apply_settings() goes from it to the rest */
	struct arguments arguments;
	uv_loop_t loop;
	uv_signal_t signals[ARRAY_LENGTH(handled_signals)];
	uv_timer_t watchdog;
	int input_watchdog; /* its socket, until input takes that */
	struct listeners listeners;
	struct frame_loop frame_loop;
	struct date_watch *date_watch;
	struct window_input window_input;
	struct server *server;
};

static void show_input_the_output(struct services *services, const struct report *status)
{
	services->contacts.route = window_input_route(status);
	input_screen_changed(services->input, status->layout.rotate, status->has_pointer);
}

static struct daemon *daemon_of(const struct screen_loop *screen)
{
	return (void *)((char *)screen->frame_loop - offsetof(struct daemon, frame_loop));
}

static void on_output_changed(void *data)
{
	struct screen_loop *screen = data;
	struct daemon *daemon = daemon_of(screen);
	const struct report *status = output_status(screen->output);

	screens_on_changed(screen);
	if (daemon->services.reloader)
		reloader_follow_screens(daemon->services.reloader);
	if (daemon->services.input && screen->index == 0)
		show_input_the_output(&daemon->services, status);
}

static void before_input(void *data)
{
	struct daemon *daemon = data;

	frame_loop_sync(&daemon->frame_loop);
}

static void after_input(void *data)
{
	struct daemon *daemon = data;

	scene_settle(daemon->services.scene);
	frame_loop_invalidate(&daemon->frame_loop);
}

static void on_session_pointer(void *data, const struct session_pointer *pointer)
{
	const struct screen_loop *screen = data;
	struct daemon *daemon = daemon_of(screen);

	if (screen->index > 0 || (pointer->type == WINDOW_POINTER && daemon->services.input &&
				  !input_follows_session(daemon->services.input)))
		return;
	before_input(daemon);

	struct cause cause = {.is_tainted = daemon->services.tainted_nouns & NOUN_BIT(NOUN_WINDOW)};
	scene_set_cause(daemon->services.scene, cause);
	window_input_take(&daemon->window_input, &daemon->services.contacts, pointer);
	after_input(daemon);
	scene_set_cause(daemon->services.scene, (struct cause){0});
}

static const struct output_listener output_listener = {on_output_changed, screens_on_frame,
						       on_session_pointer};

static void on_button(void *data, const struct section *button)
{
	struct daemon *daemon = data;

	if (!sections_button_is_on(daemon->services.scene, button))
		return;

	struct caller caller = caller_of_section("button", button->name);
	struct batch *batch = batch_create(&caller);

	batch_add_line(batch, section_text(button, BUTTON_OPTION_REQUEST));
	core_post(&daemon->services, batch);
}

/* Whatever follows the date looks at it afresh: the time zone or the schedules may be new too. */
static void on_date_changed(void *data)
{
	struct daemon *daemon = data;

	frame_loop_sync(&daemon->frame_loop);
	frame_loop_set_date(&daemon->frame_loop, scene_date_ns(daemon->services.scene));
}

static void show_sections(struct services *services, const struct settings *old)
{
	const struct store *store = services->store;

	sections_start_timers(services->scene, services->settings, old,
			      store_is_volatile(store) ? store_failure(store) : NULL);
	sections_show_widgets(services->scene, services->settings, old);
}

static void apply_settings(struct services *services, const struct settings *old)
{
	struct daemon *daemon = (struct daemon *)services;

	memory_budget_configure(services->settings->memory_bytes);
	before_input(daemon);
	rules_configure(services->rules, &services->settings->rules);
	screens_configure(&daemon->frame_loop, &daemon->loop, services->settings, false,
			  &output_listener);
	sections_apply_looks(services->scene, services->settings);
	show_sections(services, old);
	on_date_changed(daemon);
	after_input(daemon);
	input_configure(services->input, services->settings);
}

static void on_signal(uv_signal_t *handle, int number)
{
	struct daemon *daemon = handle->data;

	if (number != SIGHUP)
		uv_stop(&daemon->loop);
	else if (daemon->services.reloader)
		reloader_reload(daemon->services.reloader, NULL);
}

static int64_t before_sleep(void *data)
{
	struct daemon *daemon = data;
	int64_t wake_ns = credit_tend(daemon->services.credit);

	window_input_update(&daemon->services.contacts, daemon->frame_loop.screens[0].output);
	return wake_ns;
}

static void start(struct daemon *daemon)
{
	static const struct input_listener listener = {before_input, after_input, on_button};
	const struct report *status = output_status(daemon->frame_loop.screens[0].output);
	struct services *services = &daemon->services;

	services->scene = scene_create(&status->layout.screen, scene_kinds);
	frame_loop_init(&daemon->frame_loop, &daemon->loop, services->scene,
			daemon->arguments.manual_clock);
	if (daemon->arguments.has_date)
		frame_loop_set_date(&daemon->frame_loop, daemon->arguments.date_ns);
	screens_configure(&daemon->frame_loop, &daemon->loop, services->settings, true,
			  &output_listener);
	sections_fit_images(services->settings, services->scene->screens);
	sections_apply_looks(services->scene, services->settings);
	services->store = store_create(&daemon->loop, daemon->arguments.state_dir, services->scene,
				       services->settings->volatile_storage ||
					       services->settings->display.kind == OUTPUT_HEADLESS);
	show_sections(services, NULL);

	services->frame_loop = &daemon->frame_loop;
	services->handle = handle_request;
	services->awaits_fonts = batch_awaits_fonts;
	services->take_if_durable = credit_take_if_durable;
	core_init(services, &daemon->loop);
	services->credit = credit_create(services, &daemon->loop);
	daemon->frame_loop.before_sleep = before_sleep;
	daemon->frame_loop.before_sleep_data = daemon;
	services->rules = rules_create(services);
	rules_configure(services->rules, &services->settings->rules);
	on_date_changed(daemon);
	if (!daemon->arguments.manual_clock)
		daemon->date_watch = date_watch_create(&daemon->loop, on_date_changed, daemon);
	daemon->server = server_create(&daemon->loop, &daemon->listeners, services);
	services->contacts =
		(struct contacts){.scene = services->scene,
				  .view = renderer_view(daemon->frame_loop.screens[0].renderer)};
	services->input = input_create(&daemon->loop, &services->contacts, services->settings,
				       &listener, daemon);
	show_input_the_output(services, status);
	if (!daemon->arguments.no_input)
		input_open_devices(services->input, daemon->input_watchdog);
	services->reloader =
		reloader_create(&daemon->loop, services, &daemon->arguments, apply_settings);
	reloader_follow_screens(services->reloader);

	uv_timer_init(&daemon->loop, &daemon->watchdog);
	systemd_notify_ready(&daemon->watchdog);
}

static void stop(struct daemon *daemon)
{
	systemd_notify_stopping();
	uv_close((uv_handle_t *)&daemon->watchdog, NULL);
	input_destroy(daemon->services.input);
	daemon->services.input = NULL;
	daemon->frame_loop.before_sleep = NULL;
	server_stop(daemon->server);
	date_watch_destroy(daemon->date_watch);
	rules_stop(daemon->services.rules);
	core_stop(&daemon->services);
	credit_destroy(daemon->services.credit);
	server_destroy(daemon->server);
	core_finish(&daemon->services);
	rules_destroy(daemon->services.rules);
	store_destroy(daemon->services.store);
	frame_loop_finish(&daemon->frame_loop);
}

static int serve(struct daemon *daemon, struct problem *problem)
{
	struct screen_loop *main_screen = &daemon->frame_loop.screens[0];

	for (size_t i = 0; i < ARRAY_LENGTH(handled_signals); i++) {
		uv_signal_init(&daemon->loop, &daemon->signals[i]);
		daemon->signals[i].data = daemon;
		uv_signal_start(&daemon->signals[i], on_signal, handled_signals[i]);
	}

	/* The socket comes first: a second daemon must give up before it touches the card. */
	int error = listeners_open(&daemon->listeners, daemon->arguments.socket,
				   daemon->arguments.draw_socket, problem);
	if (!error) {
		memory_budget_configure(daemon->services.settings->memory_bytes);
		main_screen->output =
			output_create(&daemon->loop, &daemon->services.settings->display, true,
				      &output_listener, main_screen);
		start(daemon);
		uv_run(&daemon->loop, UV_RUN_DEFAULT);
		stop(daemon);
	}

	for (size_t i = 0; i < ARRAY_LENGTH(handled_signals); i++)
		uv_close((uv_handle_t *)&daemon->signals[i], NULL);
	uv_run(&daemon->loop, UV_RUN_DEFAULT);
	reloader_destroy(daemon->services.reloader);
	listeners_close(&daemon->listeners);
	scene_destroy(daemon->services.scene);
	return error;
}

static int load_settings(struct daemon *daemon, struct problem *problem)
{
	struct settings **settings = &daemon->services.settings;

	if (arguments_load_settings(&daemon->arguments, settings, problem))
		return -EINVAL;
	if (daemon->arguments.check_config)
		return mistakes_load_fonts(*settings, problem) ?: mistakes_find(*settings, problem);
	mistakes_log(*settings);
	return 0;
}

static int run(struct daemon *daemon, struct problem *problem)
{
	if (daemon->arguments.help || daemon->arguments.version) {
		fputs(daemon->arguments.help ? arguments_help : "oozed " PACKAGE_VERSION "\n",
		      stdout);
		return EXIT_SUCCESS;
	}
	if (load_settings(daemon, problem)) {
		problem_set(problem, problem->error, "%s (see 'man ooze.conf')", problem->message);
		return EXIT_USAGE;
	}
	if (daemon->arguments.check_config)
		return EXIT_SUCCESS;

	if (!daemon->arguments.no_input)
		daemon->input_watchdog = watchdog_start();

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
	settings_destroy(daemon.services.settings);
	arguments_finish(&daemon.arguments);
	return status;
}
