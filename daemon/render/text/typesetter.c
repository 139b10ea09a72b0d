#include "daemon/render/text/typesetter.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/render/text/fonts.h"
#include "protocol/limit.h"

struct typesetter {
	uv_thread_t thread;
	bool started;
	uv_mutex_t lock;
	uv_cond_t changed;
	bool stopping;
	bool working; /* while it is set, the rest belongs to the thread */
	char text[LIMIT_LABEL_BYTES + 1];
	int size;
	pixman_image_t *picture;
};

struct typesetter *typesetter_create(void)
{
	struct typesetter *typesetter = memory_new(sizeof(*typesetter));

	if (uv_mutex_init(&typesetter->lock) || uv_cond_init(&typesetter->changed))
		memory_check(NULL);
	return typesetter;
}

static void announce(struct typesetter *typesetter, bool *flag, bool value)
{
	uv_mutex_lock(&typesetter->lock);
	*flag = value;
	uv_cond_broadcast(&typesetter->changed);
	uv_mutex_unlock(&typesetter->lock);
}

void typesetter_destroy(struct typesetter *typesetter)
{
	if (!typesetter)
		return;
	announce(typesetter, &typesetter->stopping, true);
	if (typesetter->started)
		uv_thread_join(&typesetter->thread);
	if (typesetter->picture)
		pixman_image_unref(typesetter->picture);
	uv_cond_destroy(&typesetter->changed);
	uv_mutex_destroy(&typesetter->lock);
	free(typesetter);
}

static bool wait_for_work(struct typesetter *typesetter)
{
	uv_mutex_lock(&typesetter->lock);
	while (!typesetter->working && !typesetter->stopping)
		uv_cond_wait(&typesetter->changed, &typesetter->lock);

	bool stopping = typesetter->stopping;
	uv_mutex_unlock(&typesetter->lock);
	return !stopping;
}

static void work(void *data)
{
	struct typesetter *typesetter = data;
	struct fonts *fonts = fonts_create();

	while (wait_for_work(typesetter)) {
		typesetter->picture = fonts_draw(fonts, typesetter->text, typesetter->size);
		announce(typesetter, &typesetter->working, false);
	}
	fonts_destroy(fonts);
}

void typesetter_start(struct typesetter *typesetter, const char *text, int size)
{
	int error =
		typesetter->started ? 0 : uv_thread_create(&typesetter->thread, work, typesetter);

	if (error) {
		log_warning("labels use the built-in capitals: no thread: %s", uv_strerror(error));
		return;
	}
	typesetter->started = true;
	snprintf(typesetter->text, sizeof(typesetter->text), "%s", text);
	typesetter->size = size;
	announce(typesetter, &typesetter->working, true);
}

bool typesetter_collect(struct typesetter *typesetter, int64_t *patience_ns,
			pixman_image_t **picture)
{
	uv_mutex_lock(&typesetter->lock);
	while (typesetter->working && *patience_ns > 0) {
		uint64_t start_ns = uv_hrtime();

		uv_cond_timedwait(&typesetter->changed, &typesetter->lock,
				  (uint64_t)(*patience_ns == NEVER ? NS_PER_SECOND : *patience_ns));
		if (*patience_ns != NEVER)
			*patience_ns -= (int64_t)(uv_hrtime() - start_ns);
	}

	bool done = !typesetter->working;
	uv_mutex_unlock(&typesetter->lock);
	if (done) {
		*picture = typesetter->picture;
		typesetter->picture = NULL;
	}
	return done;
}
