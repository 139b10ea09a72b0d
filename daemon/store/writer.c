#include "daemon/store/writer.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/handle.h"

struct writer {
	uv_poll_t poll;           /* first, so that closing it frees the writer */
	void (*work)(void *data); /* NULL ends the thread */
	void (*done)(void *data);
	void *data;
	uv_thread_t thread;
	bool has_thread;
	uv_sem_t started;
	atomic_bool is_done;
	int done_fd;
};

static void run(void *data)
{
	struct writer *writer = data;

	for (uv_sem_wait(&writer->started); writer->work; uv_sem_wait(&writer->started)) {
		writer->work(writer->data);
		writer->is_done = true;
		eventfd_write(writer->done_fd, 1);
	}
}

static void on_done(uv_poll_t *poll, int status, int events)
{
	struct writer *writer = (struct writer *)poll;

	if (eventfd_read(writer->done_fd, &(eventfd_t){0}) == 0 &&
	    atomic_exchange(&writer->is_done, false))
		writer->done(writer->data);
}

struct writer *writer_create(uv_loop_t *loop, void (*work)(void *data), void (*done)(void *data),
			     void *data)
{
	struct writer *writer = memory_new(sizeof(*writer));

	*writer = (struct writer){
		.work = work, done, data, .done_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
	if (uv_sem_init(&writer->started, 0) || uv_poll_init(loop, &writer->poll, writer->done_fd))
		memory_check(NULL);
	uv_poll_start(&writer->poll, UV_READABLE, on_done);
	return writer;
}

void writer_start(struct writer *writer)
{
	if (!writer->has_thread && uv_thread_create(&writer->thread, run, writer))
		memory_check(NULL);
	writer->has_thread = true;
	uv_sem_post(&writer->started);
}

bool writer_wait(struct writer *writer, int timeout_ms)
{
	if (poll(&(struct pollfd){writer->done_fd, POLLIN, 0}, 1, timeout_ms) <= 0)
		return false;
	on_done(&writer->poll, 0, UV_READABLE);
	return true;
}

void writer_destroy(struct writer *writer)
{
	writer->work = NULL;
	uv_sem_post(&writer->started);
	if (writer->has_thread)
		uv_thread_join(&writer->thread);
	uv_sem_destroy(&writer->started);
	handle_destroy(writer);
	close(writer->done_fd);
}
