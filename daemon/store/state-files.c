#include "daemon/store/state-files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "daemon/store/disk.h"

/*
 * SQLite takes a damaged log for one that a power cut has torn, and drops its end without a word.
 * This file has the head of the latest commit. It is never synced, so it may be behind; but if it
 * is ahead of both copies, changes have been lost.
 */
#define LAST_CHANGE_NAME "last-change"
#define LAST_CHANGE_LENGTH (4 * sizeof("0123456789abcdef"))

struct state_files {
	struct state_directory directory;
	char *log_paths[COPY_COUNT];
	struct stat stats[COPY_COUNT]; /* as we left them */
	struct stat logs[COPY_COUNT];
	int last_change_fd;

	bool has_read;    /* the daemon's timers came from this directory, or have been put there */
	bool migrating;   /* they came from format 1, which is still to be replaced */
	struct head head; /* of what they stand for */
	bool stale;       /* the directory holds something else */
	atomic_bool suspect;

	/* Held while files are examined or replaced, and while the rest is changed. */
	pthread_mutex_t lock;
	struct database *database;
	int readable;           /* the copy that was found whole, or -1 */
	struct problem refusal; /* if set, the directory is left alone until a restart */
};

struct state_files *state_files_create(const char *path)
{
	struct state_files *files = memory_new(sizeof(*files));
	struct state_directory *directory = &files->directory;

	directory->path = memory_copy_text(path);
	for (enum copy copy = 0; copy < COPY_COUNT; copy++)
		if (asprintf(&directory->paths[copy], "%s/%s", path, copy_file_names[copy]) < 0 ||
		    asprintf(&files->log_paths[copy], "%s-wal", directory->paths[copy]) < 0)
			memory_check(NULL);
	directory->fd = files->last_change_fd = files->readable = -1;
	pthread_mutex_init(&files->lock, NULL);
	return files;
}

static void format_last_change(const struct head *head, char text[LAST_CHANGE_LENGTH + 1])
{
	size_t length = (size_t)sprintf(text, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " ",
					(uint64_t)head->change, (uint64_t)head->last_taking,
					(uint64_t)head->total);

	sprintf(text + length, "%016" PRIx64 "\n", digest_bytes(text, length));
}

static struct head read_last_change(const struct state_files *files)
{
	struct buffer text = {0};
	struct head head = {0};
	char expected[LAST_CHANGE_LENGTH + 1];

	if (disk_read(files->directory.fd, LAST_CHANGE_NAME, &text) == 0 &&
	    text.length == LAST_CHANGE_LENGTH) {
		char *next = text.data;

		head.change = (int64_t)strtoull(next, &next, 16);
		head.last_taking = (int64_t)strtoull(next, &next, 16);
		head.total = (int64_t)strtoull(next, &next, 16);
		format_last_change(&head, expected);
		if (strcmp(expected, text.data) != 0)
			head = (struct head){0};
	}
	buffer_finish(&text);
	return head;
}

static void close_last_change(struct state_files *files)
{
	if (files->last_change_fd >= 0)
		close(files->last_change_fd);
	files->last_change_fd = -1;
}

static int commit(struct state_files *files, const struct buffer *rows, struct problem *problem)
{
	char text[LAST_CHANGE_LENGTH + 1];

	int error = database_write(files->database, rows, problem);
	if (error)
		return error;
	files->head = *database_head(files->database, COPY_MAIN);
	format_last_change(&files->head, text);
	if (files->last_change_fd < 0)
		files->last_change_fd = openat(files->directory.fd, LAST_CHANGE_NAME,
					       O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0640);
	if (files->last_change_fd >= 0 &&
	    pwrite(files->last_change_fd, text, LAST_CHANGE_LENGTH, 0) < 0)
		close_last_change(files);
	return 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void note_files(struct state_files *files)
{
	for (enum copy copy = 0; copy < COPY_COUNT; copy++) {
		stat(files->directory.paths[copy], &files->stats[copy]);
		stat(files->log_paths[copy], &files->logs[copy]);
	}
}

/* A commit writes only to the log, so the file itself changes only in our checkpoints. */
static bool is_disturbed(const struct state_files *files, enum copy copy)
{
	const struct stat *known = &files->stats[copy];
	struct stat file;
	struct stat log;

	return stat(files->directory.paths[copy], &file) < 0 || !is_same_file(&file, known) ||
	       file.st_size != known->st_size || file.st_mtim.tv_sec != known->st_mtim.tv_sec ||
	       file.st_mtim.tv_nsec != known->st_mtim.tv_nsec ||
	       stat(files->log_paths[copy], &log) < 0 || !is_same_file(&log, &files->logs[copy]);
}

static bool needs_recovery(const struct state_files *files)
{
	return !files->database || files->suspect || is_disturbed(files, COPY_MAIN) ||
	       is_disturbed(files, COPY_MIRROR);
}

/* Takes the directory that the path leads to now. Returns 1 if that is another than before. */
static int enter(struct state_directory *directory, bool create)
{
	struct stat held;
	struct stat named;

	if (directory->fd >= 0 && fstat(directory->fd, &held) == 0 &&
	    stat(directory->path, &named) == 0 && is_same_file(&held, &named))
		return 0;

	int fd = disk_open(directory->path, create);
	if (fd < 0)
		return fd;
	if (directory->fd >= 0)
		close(directory->fd);
	directory->fd = fd;
	return 1;
}

static int fail_to_enter(const struct state_files *files, int error, struct problem *problem)
{
	return problem_set(problem, -EIO, "cannot use %s: %s", files->directory.path,
			   error == -EWOULDBLOCK ? "another daemon is using it" : strerror(-error));
}

static int fail_to_write(const struct state_files *files, struct problem *problem)
{
	return problem_set(problem, -EIO, "cannot write to %s: %s", files->directory.path,
			   problem->message);
}

static int refuse(struct state_files *files, struct problem *problem)
{
	database_close(files->database, false);
	files->database = NULL;
	files->readable = -1;
	problem_set(&files->refusal, -EIO, "%s; persistent timers are refused until a restart",
		    problem->message);
	*problem = files->refusal;
	return -EIO;
}

static int connect_copies(struct state_files *files, struct problem *problem)
{
	char *const *paths = files->directory.paths;

	database_close(files->database, false);
	files->database = NULL;

	int error = database_open(paths[COPY_MAIN], paths[COPY_MIRROR], &files->database, problem);
	note_files(files);
	return error;
}

/* `latest` is the last change that is known to have been made. */
static int note_loss(struct state_files *files, const struct head *latest, struct problem *problem)
{
	const struct head *found = database_head(files->database, COPY_MAIN);

	if (latest->change <= found->change || latest->total == found->total)
		return 0;
	notice_raise(&files->directory, NOTICE_DAMAGED,
		     "the last changes to %s are lost (%" PRId64 ", with %" PRId64
		     " rows of the takings)",
		     files->directory.path, latest->change - found->change,
		     latest->last_taking - found->last_taking);
	database_skip_to(files->database, latest);
	return commit(files, &(struct buffer){0}, problem);
}

/* Leaves the database open, with its mirror up to date, or closed. */
static int take_over(struct state_files *files, const struct inspection *inspection,
		     struct problem *problem)
{
	struct state_directory *directory = &files->directory;
	struct head latest =
		files->has_read && files->database ? files->head : read_last_change(files);
	int64_t known_total = files->head.total;

	close_last_change(files);
	int error = recovery_repair(inspection, directory, files->database, problem);
	if (!error) {
		files->migrating = false;
		files->readable = COPY_MAIN;
		error = connect_copies(files, problem);
	}
	if (!error) {
		files->head = *database_head(files->database, COPY_MAIN);
		files->stale |= files->has_read && !inspection->migrates &&
				files->head.total != known_total;
		error = note_loss(files, &latest, problem);
	}
	if (!error)
		error = database_mirror(files->database, problem);
	if (error == -EBADMSG && files->database) {
		notice_raise(directory, NOTICE_RECOVERED,
			     "%s cannot follow (%s); it is written anew",
			     directory->paths[COPY_MIRROR], problem->message);
		error = recovery_replace_mirror(directory, problem);
		if (!error)
			error = connect_copies(files, problem);
	}
	if (!error)
		return 0;
	database_close(files->database, false);
	files->database = NULL;
	return fail_to_write(files, problem);
}

/* Rows that can be read are given even if the disk takes no repair. */
static int load(struct state_files *files, const struct inspection *inspection, struct buffer *rows,
		struct problem *problem)
{
	bool is_whole = inspection->migrates || inspection->best >= 0;
	struct inspection salvaged = {.best = COPY_MAIN};

	if (!is_whole && take_over(files, inspection, problem))
		return refuse(files, problem);
	if (!is_whole) {
		database_close(files->database, true);
		files->database = NULL;
	}
	if (inspection_read(is_whole ? inspection : &salvaged, &files->directory, rows, problem)) {
		buffer_truncate(rows, 0);
		problem_set(problem, -EIO, "cannot read %s: %s", files->directory.path,
			    problem->message);
		return refuse(files, problem);
	}
	files->has_read = true;
	files->migrating = inspection->migrates;
	if (!is_whole)
		return connect_copies(files, problem) ? fail_to_write(files, problem) : 0;
	if (!inspection->migrates) {
		files->readable = inspection->best;
		files->head = inspection->copies[inspection->best].head;
	}
	return take_over(files, inspection, problem);
}

int state_files_load(struct state_files *files, struct buffer *rows, struct problem *problem)
{
	struct inspection inspection;

	int error = enter(&files->directory, false);
	if (error == -ENOENT)
		return 0;
	if (error < 0) {
		fail_to_enter(files, error, problem);
		return refuse(files, problem);
	}

	if (inspection_make(&inspection, &files->directory, problem))
		error = refuse(files, problem);
	else
		error = inspection_is_empty(&inspection) ? 0
							 : load(files, &inspection, rows, problem);
	inspection_finish(&inspection);
	return error;
}

/* Whether somebody has put timers there that the daemon never read, as from a backup. */
static bool is_foreign(const struct state_files *files, const struct inspection *inspection,
		       bool moved)
{
	if (inspection->migrates)
		return moved || !files->migrating;
	if (inspection->best < 0)
		return !files->has_read && !inspection_is_empty(inspection);

	const struct head *found = &inspection->copies[inspection->best].head;
	return found->total != files->head.total && !files->migrating &&
	       (moved || found->change > files->head.change);
}

/* `*found` says whether the next start would find the latest change, even if this fails. */
static int recover_locked(struct state_files *files, bool *found, struct problem *problem)
{
	struct inspection inspection;

	/* What is open may be all that is left of the latest changes. */
	if (files->database)
		database_mirror(files->database, NULL);

	int moved = enter(&files->directory, true);
	if (moved < 0)
		return fail_to_enter(files, moved, problem);

	int error = inspection_make(&inspection, &files->directory, problem);
	if (!error && is_foreign(files, &inspection, moved))
		error = problem_set(problem, -EIO, "%s has been given other timers since the start",
				    files->directory.path);
	if (error) {
		refuse(files, problem);
	} else {
		files->suspect = false;
		files->readable = inspection.migrates ? -1 : inspection.best;
		*found = inspection.best >= 0 &&
			 inspection.copies[inspection.best].head.total == files->head.total;
		error = take_over(files, &inspection, problem);
		files->has_read |= !error;
	}
	inspection_finish(&inspection);
	return error;
}

static int recover(struct state_files *files, bool *found, struct problem *problem)
{
	if (files->refusal.error) {
		*problem = files->refusal;
		return -EIO;
	}
	pthread_mutex_lock(&files->lock);
	int error = recover_locked(files, found, problem);
	pthread_mutex_unlock(&files->lock);
	return error;
}

static int refuse_stale(const struct state_files *files, struct problem *problem)
{
	return problem_set(problem, -ESTALE, "%s has lost changes", files->directory.path);
}

static int make_ready(struct state_files *files, struct problem *problem)
{
	bool found;

	if (files->database && !database_needs_checkpoint(files->database) &&
	    !is_disturbed(files, COPY_MAIN))
		return 0;
	if (needs_recovery(files))
		return recover(files, &found, problem);
	database_checkpoint(files->database);
	note_files(files);
	return 0;
}

int state_files_write(struct state_files *files, const struct buffer *rows, bool whole,
		      struct problem *problem)
{
	int error = make_ready(files, problem);

	for (int tries = 0; !error && tries < 2; tries++) {
		bool found = false;

		if (files->stale && !whole)
			return refuse_stale(files, problem);

		int result = commit(files, rows, problem);
		files->stale &= result != 0;
		if (result != -EBADMSG && !is_disturbed(files, COPY_MAIN))
			return result ? fail_to_write(files, problem) : 0;

		error = recover(files, &found, problem);
		if (result == 0 && (found || (!error && !files->stale)))
			return 0;
	}
	return error ? error
		     : problem_set(problem, -EIO, "cannot write to %s: it is damaged again at once",
				   files->directory.path);
}

int state_files_mirror(struct state_files *files, struct problem *problem)
{
	bool found;

	int error = needs_recovery(files) ? -EBADMSG : database_mirror(files->database, problem);
	if (error == -EBADMSG)
		error = recover(files, &found, problem);
	else if (error)
		error = fail_to_write(files, problem);
	else
		error = make_ready(files, problem);
	return !error && files->stale ? refuse_stale(files, problem) : error;
}

void state_files_destroy(struct state_files *files)
{
	struct state_directory *directory = &files->directory;
	bool tidy = !needs_recovery(files) && database_mirror(files->database, NULL) == 0;

	database_close(files->database, tidy);
	close_last_change(files);
	if (tidy)
		unlinkat(directory->fd, LAST_CHANGE_NAME, 0);
	if (directory->fd >= 0)
		close(directory->fd);
	for (enum copy copy = 0; copy < COPY_COUNT; copy++) {
		free(directory->paths[copy]);
		free(files->log_paths[copy]);
	}
	free(directory->path);
	pthread_mutex_destroy(&files->lock);
	free(files);
}

bool state_files_is_open(const struct state_files *files)
{
	return files->database != NULL;
}

int state_files_acknowledge(struct state_files *files, struct problem *problem)
{
	if (files->refusal.error) {
		*problem = files->refusal;
		return -EIO;
	}

	int error = notice_clear(&files->directory);
	if (!error)
		return 0;
	problem_set(problem, -EIO, "%s", strerror(-error));
	return fail_to_write(files, problem);
}

enum notice state_files_notice(const struct state_files *files)
{
	return files->directory.notice;
}

int64_t state_files_last_taking(const struct state_files *files)
{
	return files->head.last_taking;
}

static int ask_locked(struct state_files *files, struct takings_query *query,
		      struct problem *problem)
{
	sqlite3 *db = NULL;
	int error = 0;

	if (files->refusal.error) {
		*problem = files->refusal;
		return -EIO;
	}
	if (files->readable < 0 && files->has_read && !files->migrating)
		return problem_set(problem, -EIO, "no copy of the takings is whole");
	if (files->database)
		error = schema_open(files->directory.paths[COPY_MAIN], SQLITE_OPEN_READONLY, &db,
				    problem);
	else if (files->readable >= 0)
		error = schema_open_at_rest(files->directory.paths[files->readable], &db, problem);
	if (!error)
		error = takings_answer(db, query, problem);
	sqlite3_close(db);
	if (error != -EIO && error != -EBADMSG)
		return error;
	files->suspect = true;
	return problem_set(problem, -EBADMSG, "cannot read the takings in %s: %s",
			   files->directory.path, problem->message);
}

int state_files_ask(struct state_files *files, struct takings_query *query, struct problem *problem)
{
	pthread_mutex_lock(&files->lock);
	int error = ask_locked(files, query, problem);
	pthread_mutex_unlock(&files->lock);
	return error;
}
