#include "daemon/output/headless.h"

#include "daemon/output/pacer.h"

struct headless {
	struct backend backend;
	struct pacer pacer;
};

static void on_tick(void *data, bool at_vblank)
{
	struct backend *backend = data;

	backend->draw(backend);
}

static void init(struct backend *backend)
{
	pacer_init(&((struct headless *)backend)->pacer, backend->loop, on_tick, backend);
}

static void finish(struct backend *backend)
{
	pacer_finish(&((struct headless *)backend)->pacer);
}

static void configure(struct backend *backend)
{
	const struct output_settings *settings = backend->settings;

	backend->precedence = PRECEDENCE_WAITING;
	backend->report = (struct report){
		.route = ROUTE_HEADLESS,
		.reason = REASON_HEADLESS,
		.layout = layout_make(settings, settings->width, settings->height),
	};
}

static void request_frame(struct backend *backend)
{
	pacer_arm(&((struct headless *)backend)->pacer);
}

static void present(struct backend *backend, const struct frame *frame)
{
}

const struct backend_ops headless_backend = {
	.size = sizeof(struct headless),
	.init = init,
	.finish = finish,
	.configure = configure,
	.request_frame = request_frame,
	.present = present,
};
