#include "daemon/store/state-files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "daemon/store/disk.h"
#include "daemon/store/reserve.h"
#include "protocol/error-code.h"

/*
 * SQLite takes a damaged log for one that a power cut has torn, and drops its end without a word.
 * This file has the head of the latest commit. It is never synced, so it may be behind; but if it
 * is ahead of both copies, changes have been lost.
 */
#define LAST_CHANGE_NAME "last-change"
#define NUMBER_LENGTH sizeof("0123456789abcdef")

struct state_files {
	struct state_directory directory;
	char *log_paths[COPY_COUNT];
	struct stat stats[COPY_COUNT]; /* as we left them */
	struct stat logs[COPY_COUNT];
	int last_change_fd;

	struct state_report report;
	bool migrating;   /* the head is of an earlier format, whose total the migration changes */
	bool has_written; /* or has tried to */
	uint64_t reserve_mark; /* a digest of what was last saved there */
	bool has_closed_usage;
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

const struct state_report *state_files_report(struct state_files *files)
{
	files->report.notice = files->directory.notice;
	files->report.open = files->database != NULL;
	return &files->report;
}

static void write_last_change(const struct state_files *files)
{
	const struct head *head = &files->report.head;
	char text[5 * NUMBER_LENGTH + 1];
	size_t length = (size_t)sprintf(
		text, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64 " ",
		(uint64_t)head->change, (uint64_t)head->last_taking, (uint64_t)head->total,
		(uint64_t)head->last_usage);

	sprintf(text + length, "%016" PRIx64 "\n", digest_bytes(text, length));
	if (pwrite(files->last_change_fd, text, 5 * NUMBER_LENGTH, 0) < 0)
		return; /* it may be behind */
}

/* Format 2's has no `last_usage`. */
static struct head read_last_change(const struct state_files *files)
{
	struct buffer text = {0};
	int64_t numbers[4] = {0};

	disk_read(files->directory.fd, LAST_CHANGE_NAME, &text);

	size_t count = text.length / NUMBER_LENGTH - 1;
	if ((count == 3 || count == 4) && strtoull(text.data + count * NUMBER_LENGTH, NULL, 16) ==
						  digest_bytes(text.data, count * NUMBER_LENGTH))
		for (size_t i = 0; i < count; i++)
			numbers[i] = (int64_t)strtoull(text.data + i * NUMBER_LENGTH, NULL, 16);
	buffer_finish(&text);
	return (struct head){numbers[0], numbers[1], numbers[3], .total = numbers[2]};
}

static int commit(struct state_files *files, struct transaction transaction,
		  struct problem *problem)
{
	transaction.closes_usage = transaction.rows && !files->has_closed_usage;

	int error = database_write(files->database, transaction, problem);

	files->report.head = *database_head(files->database, COPY_MAIN);
	if (error)
		return error;
	files->has_closed_usage |= transaction.closes_usage;
	if (files->last_change_fd < 0)
		files->last_change_fd = openat(files->directory.fd, LAST_CHANGE_NAME,
					       O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0640);
	write_last_change(files);
	return 0;
}

static void close_files(struct state_files *files, bool tidy)
{
	database_close(files->database, tidy);
	files->database = NULL;
	if (files->last_change_fd >= 0)
		close(files->last_change_fd);
	files->last_change_fd = -1;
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

static bool needs_opening(const struct state_files *files)
{
	return !files->database || files->suspect || is_disturbed(files, COPY_MAIN) ||
	       is_disturbed(files, COPY_MIRROR);
}

int state_files_refuse(struct state_files *files, const char *format, ...)
{
	char cause[sizeof(files->refusal.message)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	close_files(files, false);
	problem_set(&files->refusal, -EIO, "%s; persistent timers are refused until a restart",
		    cause);
	files->report.failure = files->refusal;
	files->report.refused = files->report.loses_spent_time = true;
	return -EIO;
}

/* Makes the report's failure of a cause, and gives that back in its place. */
static int fail(struct state_files *files, struct problem *cause)
{
	if (!files->refusal.error) {
		files->report.failure = *cause;
		files->report.failure.error = -EIO;
		problem_prefix(&files->report.failure,
			       "cannot write to %s: ", files->directory.path);
	}
	*cause = files->report.failure;
	return -EIO;
}

static int check_room(const struct state_files *files, struct problem *problem)
{
	int error = disk_check_room(files->directory.path);

	if (error == -ENOSPC)
		return problem_raise(problem, ERROR_DISK_FULL, "", "the disk is full");
	return error ? problem_set(problem, -EIO, "%s", strerror(-error)) : 0;
}

static int connect_copies(struct state_files *files, struct problem *problem)
{
	char *const *paths = files->directory.paths;

	close_files(files, false);

	int error = database_open(paths[COPY_MAIN], paths[COPY_MIRROR], &files->database, problem);
	note_files(files);
	return error;
}

/* `latest` is the last change that is known to have been made. */
static int note_loss(struct state_files *files, const struct head *latest, struct problem *problem)
{
	const struct head *found = &files->report.head;

	if (latest->change <= found->change || latest->total == found->total)
		return 0;
	notice_raise(&files->directory, NOTICE_DAMAGED,
		     "the last changes to %s are lost (%" PRId64 ", with %" PRId64
		     " rows of the takings)",
		     files->directory.path, latest->change - found->change,
		     latest->last_taking - found->last_taking);
	database_skip_to(files->database, latest);
	return commit(files, (struct transaction){.always = true}, problem);
}

/* Leaves the database open, with its mirror up to date, or closed. */
static int take_over(struct state_files *files, const struct inspection *inspection,
		     struct problem *problem)
{
	struct state_directory *directory = &files->directory;
	struct head latest = read_last_change(files);

	int error = recovery_repair(inspection, directory, problem);
	if (!error) {
		files->readable = COPY_MAIN;
		error = connect_copies(files, problem);
	}
	if (!error) {
		files->migrating = false;
		files->report.head = *database_head(files->database, COPY_MAIN);
		reserve_create(directory->fd);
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
	if (error)
		close_files(files, false);
	return error;
}

static const char *describe_entry_error(int error)
{
	return error == -EWOULDBLOCK ? "another daemon is using it" : strerror(-error);
}

/* Rows that can be read are given even if the disk takes no repair. */
static int load(struct state_files *files, struct buffer *rows, struct problem *problem)
{
	struct state_directory *directory = &files->directory;
	struct inspection inspection;

	int error = inspection_make(&inspection, directory, problem);
	bool is_empty = inspection_is_empty(&inspection);
	if (!error && !is_empty && !inspection.migrates && inspection.best < 0) {
		error = recovery_repair(&inspection, directory, problem);
		inspection_finish(&inspection);
		if (!error)
			error = inspection_make(&inspection, directory, problem);
	}
	if (!error && !is_empty)
		error = inspection_read(&inspection, directory, rows, problem);
	if (error) {
		buffer_truncate(rows, 0);
		state_files_refuse(files, "%s", problem->message);
	} else if (!is_empty) {
		files->readable = inspection.migrates ? -1 : inspection.best;
		files->migrating =
			inspection.migrates || inspection.copies[inspection.best].format == 2;
		files->report.head = inspection.migrates ? (struct head){.change = 1}
							 : inspection.copies[inspection.best].head;
		error = take_over(files, &inspection, problem);
	}
	inspection_finish(&inspection);
	return error;
}

static void save_spent_time(struct state_files *files, const struct buffer *rows)
{
	int64_t total = files->report.head.total;
	uint64_t mark = digest_bytes(rows->data, rows->length) ^ (uint64_t)total;

	if (mark != files->reserve_mark || files->report.loses_spent_time)
		files->report.loses_spent_time =
			files->refusal.error || reserve_save(files->directory.fd, total, rows);
	files->reserve_mark = mark;
}

void state_files_load(struct state_files *files, struct buffer *rows)
{
	struct state_directory *directory = &files->directory;
	struct problem problem;

	directory->fd = disk_open(directory->path, false);
	if (directory->fd < 0 && directory->fd != -ENOENT) {
		state_files_refuse(files, "cannot use %s: %s", directory->path,
				   describe_entry_error(directory->fd));
		return;
	}

	int error = directory->fd < 0 ? 0 : load(files, rows, &problem);
	bool is_lowered = reserve_apply(directory->fd, files->report.head.total, rows);
	if (!error && files->database)
		error = commit(
			files,
			(struct transaction){.rows = is_lowered ? rows : &(struct buffer){0}},
			&problem);
	if (check_room(files, &problem) || error) {
		fail(files, &problem);
		save_spent_time(files, rows);
	}
}

/* Whether the directory holds just what the daemon has read from it and written to it. */
static bool is_as_left(const struct state_files *files, const struct inspection *inspection)
{
	const struct head *head = &files->report.head;

	if (inspection->migrates)
		return files->migrating;
	if (inspection->best < 0)
		return inspection_is_empty(inspection) && head->change == 0;

	const struct head *found = &inspection->copies[inspection->best].head;
	return files->migrating ? found->change == head->change : found->total == head->total;
}

static int open_locked(struct state_files *files, struct problem *problem)
{
	struct state_directory *directory = &files->directory;
	struct inspection inspection;
	struct stat held;
	struct stat named;

	if (directory->fd < 0)
		directory->fd = disk_open(directory->path, true);
	if (directory->fd < 0)
		return problem_set(problem, -EIO, "%s", describe_entry_error(directory->fd));
	if (fstat(directory->fd, &held) < 0 || stat(directory->path, &named) < 0 ||
	    !is_same_file(&held, &named))
		return state_files_refuse(files, "%s has been moved or removed", directory->path);

	/* What is open may be all that is left of the latest changes. */
	if (files->database)
		database_mirror(files->database, NULL);
	close_files(files, false);
	files->suspect = false;

	int error = inspection_make(&inspection, directory, problem);
	if (error) {
		state_files_refuse(files, "%s", problem->message);
	} else if (!is_as_left(files, &inspection)) {
		error = state_files_refuse(files, "the files in %s have been changed or damaged",
					   directory->path);
	} else {
		files->readable = inspection.migrates ? -1 : inspection.best;
		error = take_over(files, &inspection, problem);
	}
	inspection_finish(&inspection);
	return error;
}

static int open_files(struct state_files *files, struct problem *problem)
{
	pthread_mutex_lock(&files->lock);
	int error = files->refusal.error ? -EIO : open_locked(files, problem);
	pthread_mutex_unlock(&files->lock);
	return error ? fail(files, problem) : 0;
}

static int make_ready(struct state_files *files, struct problem *problem)
{
	if (files->database && !database_needs_checkpoint(files->database) &&
	    !is_disturbed(files, COPY_MAIN))
		return 0;
	if (needs_opening(files))
		return open_files(files, problem);
	database_checkpoint(files->database);
	note_files(files);
	return 0;
}

/* A disk that is nearly full may take one write and not the next, so it goes on failing. */
static int transact(struct state_files *files, struct transaction transaction,
		    struct problem *problem)
{
	struct state_report *report = &files->report;

	files->has_written = true;
	transaction.always |= report->failure.error != 0;
	if (make_ready(files, problem))
		return -EIO;

	int error = commit(files, transaction, problem);
	if (error == -EBADMSG) {
		if (open_files(files, problem))
			return -EIO;
		error = commit(files, transaction, problem);
	}
	if (error)
		return fail(files, problem);

	/* If the files are opened again and not refused, they have this commit. */
	if (is_disturbed(files, COPY_MAIN) && open_files(files, problem))
		return files->refusal.error;
	report->loses_spent_time = false;
	if (report->failure.error && check_room(files, problem) == 0)
		report->failure.error = 0;
	return 0;
}

int state_files_write(struct state_files *files, const struct buffer *rows, struct problem *problem)
{
	return transact(files, (struct transaction){.rows = rows}, problem);
}

/* A restore is how damage is put right, so it takes the place of that notice. */
int state_files_restore(struct state_files *files, const struct buffer *rows,
			struct restore *restore, struct problem *problem)
{
	int error = backup_check(restore->fd, problem);

	if (!error)
		error = transact(files,
				 (struct transaction){rows, true, .more = backup_merge, restore},
				 problem);
	if (!error)
		notice_clear(&files->directory);
	return error;
}

int state_files_find_once(struct state_files *files, const struct buffer *keys,
			  struct buffer *found, struct problem *problem)
{
	if (!files->database && open_files(files, problem))
		return -EIO;

	int error = database_find_once(files->database, keys, found, problem);
	if (error == -EBADMSG) {
		if (open_files(files, problem))
			return -EIO;
		buffer_truncate(found, 0);
		error = database_find_once(files->database, keys, found, problem);
	}
	return error ? fail(files, problem) : 0;
}

/* A directory that nobody has needed yet is not made for this. */
void state_files_probe(struct state_files *files, const struct buffer *timers)
{
	struct problem problem;

	if (check_room(files, &problem))
		fail(files, &problem);
	else if (files->directory.fd < 0 && !files->has_written)
		files->report = (struct state_report){0};
	else if (state_files_write(files, timers, &problem) == 0)
		return;
	if (files->report.failure.error)
		save_spent_time(files, timers);
}

void state_files_mirror(struct state_files *files)
{
	struct problem problem;

	int error = needs_opening(files) ? -EBADMSG : database_mirror(files->database, &problem);
	if (error == -EBADMSG)
		open_files(files, &problem);
	else if (error)
		fail(files, &problem);
	else
		make_ready(files, &problem);
}

void state_files_destroy(struct state_files *files)
{
	struct state_directory *directory = &files->directory;
	bool tidy = !needs_opening(files) && database_mirror(files->database, NULL) == 0;

	close_files(files, tidy);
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

static int forget_restore(sqlite3 *db, struct head *head, void *data, struct problem *problem)
{
	head->restored = 0;
	return 0;
}

int state_files_acknowledge(struct state_files *files, struct problem *problem)
{
	if (files->refusal.error)
		return fail(files, problem);
	if (files->report.head.restored && files->report.failure.error)
		return problem_set(problem, -EIO, "%s", files->report.failure.message);
	if (files->report.head.restored &&
	    transact(files, (struct transaction){.always = true, .more = forget_restore}, problem))
		return -EIO;

	int error = notice_clear(&files->directory);
	return error ? problem_set(problem, -EIO, "cannot write to %s: %s", files->directory.path,
				   strerror(-error))
		     : 0;
}

static int read_locked(struct state_files *files, database_reader read, void *data,
		       struct problem *problem)
{
	sqlite3 *db = NULL;
	int error = 0;

	if (files->refusal.error) {
		*problem = files->refusal;
		return -EIO;
	}
	if (files->database)
		error = schema_open(files->directory.paths[COPY_MAIN], SQLITE_OPEN_READONLY, &db,
				    problem);
	else if (files->readable >= 0)
		error = schema_open_at_rest(files->directory.paths[files->readable], &db, problem);
	if (!error)
		error = read(db, data, problem);
	sqlite3_close(db);
	if (error != -EIO && error != -EBADMSG)
		return error;
	files->suspect = true;
	return problem_set(problem, -EBADMSG, "cannot read the books in %s: %s",
			   files->directory.path, problem->message);
}

int state_files_read(struct state_files *files, database_reader read, void *data,
		     struct problem *problem)
{
	pthread_mutex_lock(&files->lock);
	int error = read_locked(files, read, data, problem);
	pthread_mutex_unlock(&files->lock);
	return error;
}
