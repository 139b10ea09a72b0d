#include "daemon/store/store.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/digest.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/store/disk.h"
#include "daemon/store/state-file.h"

#define STATE_NAME "timers"
#define ICON_PREFIX "icon-"

struct icon {
	char name[sizeof(ICON_PREFIX) + 16]; /* first, so that an icon compares as its name */
	uint8_t *rgba;                       /* NULL if the disk has it already */
	size_t size;
};

/* A state file with its icons. */
struct content {
	struct buffer text;
	struct icon *icons;
	size_t icon_count;
	size_t icon_capacity;
};

/* While `saving`, the writing thread has all from `directory` on. */
struct store {
	uv_loop_t *loop;
	uv_work_t work;
	char *path;
	bool saving;
	bool damaged;
	bool failing;
	bool in_doubt;
	void (*done)(void *data, const struct problem *failure);
	void *data;

	int directory;
	struct problem
		refusal; /* if set, the directory holds something that must not be replaced */
	struct content written;
	struct content wanted;
	struct problem failure;
	bool replaced;
};

static void content_finish(struct content *content)
{
	for (size_t i = 0; i < content->icon_count; i++)
		free(content->icons[i].rgba);
	free(content->icons);
	buffer_finish(&content->text);
	*content = (struct content){0};
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Once all its icons are added, and before any is looked for. */
static void content_sort(struct content *content)
{
	if (content->icon_count > 0)
		qsort(content->icons, content->icon_count, sizeof(*content->icons), compare_names);
}

static bool content_has_icon(const char *name, void *data)
{
	const struct content *content = data;

	return content->icon_count > 0 && bsearch(name, content->icons, content->icon_count,
						  sizeof(*content->icons), compare_names);
}

static struct icon *content_add_icon(struct content *content, uint64_t digest, size_t size)
{
	content->icons = memory_reserve(content->icons, &content->icon_capacity,
					content->icon_count + 1, sizeof(*content->icons));

	struct icon *icon = &content->icons[content->icon_count++];
	*icon = (struct icon){.size = size};
	snprintf(icon->name, sizeof(icon->name), ICON_PREFIX "%016" PRIx64, digest);
	return icon;
}

static uint8_t *read_icon(uint64_t digest, size_t size, void *data)
{
	struct store *store = data;
	const struct icon *icon = content_add_icon(&store->written, digest, size);
	struct buffer pixels = {0};

	if (disk_read(store->directory, icon->name, &pixels) == 0 && pixels.length == size &&
	    digest_bytes(pixels.data, size) == digest)
		return (uint8_t *)pixels.data;

	log_warning("storage: %s/%s is missing or damaged; its timers return without it",
		    store->path, icon->name);
	store->written.icon_count--;
	buffer_finish(&pixels);
	return NULL;
}

static void set_aside(struct store *store, const struct problem *damage)
{
	char name[64];
	int error = disk_set_aside(store->directory, STATE_NAME, name, sizeof(name));

	store->damaged = true;
	if (error)
		problem_set(&store->refusal, -EIO,
			    "%s/" STATE_NAME " is damaged (%s) and cannot be set aside: %s",
			    store->path, damage->message, strerror(-error));
	else
		log_error("storage: %s/" STATE_NAME " is damaged (%s); it is set aside as %s",
			  store->path, damage->message, name);
}

static const char *describe(int error)
{
	return error == -EWOULDBLOCK ? "another daemon is using it" : strerror(-error);
}

static void load(struct store *store, struct scene *scene)
{
	struct problem problem;
	struct buffer text = {0};

	store->directory = disk_open(store->path, false);
	int error = store->directory < 0 ? store->directory
					 : disk_read(store->directory, STATE_NAME, &text);
	if (error == -ENOENT) {
		state_file_write(scene, &store->written.text);
	} else if (error) {
		problem_set(&store->refusal, -EIO, "cannot read %s: %s", store->path,
			    describe(error));
	} else {
		error = state_file_read(scene, text.data, text.length, read_icon, store, &problem);
		if (error == -ENOTSUP)
			problem_set(&store->refusal, -EIO, "%s/" STATE_NAME " is left alone: %s",
				    store->path, problem.message);
		else if (error)
			set_aside(store, &problem);
		else
			buffer_append(&store->written.text, text.data, text.length);
	}
	buffer_finish(&text);
}

struct store *store_create(uv_loop_t *loop, const char *path, struct scene *scene)
{
	struct store *store = memory_new(sizeof(*store));

	store->loop = loop;
	store->work.data = store;
	store->path = memory_copy_text(path);
	load(store, scene);
	content_sort(&store->written);
	store->failing = store->refusal.error != 0;
	if (store->failing)
		log_error("storage: %s; persistent timers are refused until a restart",
			  store->refusal.message);
	return store;
}

void store_destroy(struct store *store)
{
	if (!store)
		return;
	assert(!store->saving);
	if (store->directory >= 0)
		close(store->directory);
	content_finish(&store->written);
	free(store->path);
	free(store);
}

/* The directory was not there at start. A state file that has appeared since was never read. */
static int open_late(struct store *store)
{
	int directory = disk_open(store->path, true);

	if (directory < 0)
		return directory;
	if (faccessat(directory, STATE_NAME, F_OK, 0) == 0) {
		close(directory);
		return -EEXIST;
	}
	store->directory = directory;
	return 0;
}

static int write_files(struct store *store)
{
	struct content *content = &store->wanted;
	bool new_icons = false;

	int error = store->directory < 0 ? open_late(store) : 0;
	for (size_t i = 0; !error && i < content->icon_count; i++) {
		const struct icon *icon = &content->icons[i];
		if (icon->rgba)
			error = disk_replace(store->directory, icon->name, icon->rgba, icon->size,
					     &new_icons);
	}
	if (!error)
		error = disk_replace(store->directory, STATE_NAME, content->text.data,
				     content->text.length, &store->replaced);
	if (!error && (new_icons || content->icon_count != store->written.icon_count))
		disk_sweep(store->directory, ICON_PREFIX, content_has_icon, content);
	return error;
}

static bool disk_has_it(const struct store *store)
{
	return store->written.text.length == store->wanted.text.length &&
	       memcmp(store->written.text.data, store->wanted.text.data,
		      store->wanted.text.length) == 0;
}

static void write_on_thread(uv_work_t *work)
{
	struct store *store = work->data;

	store->replaced = false;
	store->failure = store->refusal;
	if (store->failure.error || disk_has_it(store))
		return;

	int error = write_files(store);
	if (error)
		problem_set(&store->failure, -EIO, "cannot write to %s: %s", store->path,
			    describe(error));
}

static void adopt_wanted(struct store *store)
{
	for (size_t i = 0; i < store->wanted.icon_count; i++) {
		free(store->wanted.icons[i].rgba);
		store->wanted.icons[i].rgba = NULL;
	}
	content_finish(&store->written);
	store->written = store->wanted;
	store->wanted = (struct content){0};
}

static void finish_on_loop(uv_work_t *work, int status)
{
	struct store *store = work->data;
	struct problem failure = store->failure;

	store->saving = false;
	store->failing = failure.error != 0;
	store->in_doubt = store->failing && (store->replaced || store->in_doubt);
	if (store->failing) {
		log_error("storage: %s", failure.message);
		content_finish(&store->wanted);
		if (store->replaced)
			buffer_finish(&store->written.text);
	} else {
		adopt_wanted(store);
	}
	store->done(store->data, store->failing ? &failure : NULL);
}

static void take_icon(const struct image *image, void *data)
{
	struct store *store = data;
	struct icon *icon =
		content_add_icon(&store->wanted, image->digest,
				 image_bytes((struct dimensions){image->width, image->height}));

	if (!content_has_icon(icon->name, &store->written))
		icon->rgba = memory_copy(image->rgba, icon->size);
}

void store_save(struct store *store, const struct scene *scene,
		void (*done)(void *data, const struct problem *failure), void *data)
{
	assert(!store->saving);
	store->saving = true;
	store->done = done;
	store->data = data;
	state_file_write(scene, &store->wanted.text);
	state_file_each_image(scene, take_icon, store);
	content_sort(&store->wanted);
	uv_queue_work(store->loop, &store->work, write_on_thread, finish_on_loop);
}

bool store_is_saving(const struct store *store)
{
	return store->saving;
}

bool store_is_in_doubt(const struct store *store)
{
	return store->in_doubt;
}

const char *store_status(const struct store *store)
{
	if (store->failing)
		return "failing";
	return store->damaged ? "damaged" : "ok";
}
