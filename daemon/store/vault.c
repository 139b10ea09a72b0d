#include "daemon/store/vault.h"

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
#define WITNESS_NAME "last-change"
#define WITNESS_LENGTH (4 * sizeof("0123456789abcdef"))

struct vault {
	struct state_directory directory;
	char *log_paths[COPY_COUNT];
	struct stat files[COPY_COUNT]; /* as we left them */
	struct stat logs[COPY_COUNT];
	int witness_fd;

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

struct vault *vault_create(const char *path)
{
	struct vault *vault = memory_new(sizeof(*vault));
	struct state_directory *directory = &vault->directory;

	directory->path = memory_copy_text(path);
	for (enum copy copy = 0; copy < COPY_COUNT; copy++)
		if (asprintf(&directory->paths[copy], "%s/%s", path, copy_file_names[copy]) < 0 ||
		    asprintf(&vault->log_paths[copy], "%s-wal", directory->paths[copy]) < 0)
			memory_check(NULL);
	directory->fd = vault->witness_fd = vault->readable = -1;
	pthread_mutex_init(&vault->lock, NULL);
	return vault;
}

static void format_witness(const struct head *head, char text[WITNESS_LENGTH + 1])
{
	size_t length = (size_t)sprintf(text, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " ",
					(uint64_t)head->change, (uint64_t)head->last_taking,
					(uint64_t)head->total);

	sprintf(text + length, "%016" PRIx64 "\n", digest_bytes(text, length));
}

static struct head read_witness(const struct vault *vault)
{
	struct buffer text = {0};
	struct head head = {0};
	char expected[WITNESS_LENGTH + 1];

	if (disk_read(vault->directory.fd, WITNESS_NAME, &text) == 0 &&
	    text.length == WITNESS_LENGTH) {
		char *next = text.data;

		head.change = (int64_t)strtoull(next, &next, 16);
		head.last_taking = (int64_t)strtoull(next, &next, 16);
		head.total = (int64_t)strtoull(next, &next, 16);
		format_witness(&head, expected);
		if (strcmp(expected, text.data) != 0)
			head = (struct head){0};
	}
	buffer_finish(&text);
	return head;
}

static void close_witness(struct vault *vault)
{
	if (vault->witness_fd >= 0)
		close(vault->witness_fd);
	vault->witness_fd = -1;
}

static int commit(struct vault *vault, const struct buffer *rows, struct problem *problem)
{
	char text[WITNESS_LENGTH + 1];

	int error = database_write(vault->database, rows, problem);
	if (error)
		return error;
	vault->head = *database_head(vault->database, COPY_MAIN);
	format_witness(&vault->head, text);
	if (vault->witness_fd < 0)
		vault->witness_fd = openat(vault->directory.fd, WITNESS_NAME,
					   O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0640);
	if (vault->witness_fd >= 0 && pwrite(vault->witness_fd, text, WITNESS_LENGTH, 0) < 0)
		close_witness(vault);
	return 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void note_files(struct vault *vault)
{
	for (enum copy copy = 0; copy < COPY_COUNT; copy++) {
		stat(vault->directory.paths[copy], &vault->files[copy]);
		stat(vault->log_paths[copy], &vault->logs[copy]);
	}
}

/* A commit writes only to the log, so the file itself changes only in our checkpoints. */
static bool is_disturbed(const struct vault *vault, enum copy copy)
{
	const struct stat *known = &vault->files[copy];
	struct stat file;
	struct stat log;

	return stat(vault->directory.paths[copy], &file) < 0 || !is_same_file(&file, known) ||
	       file.st_size != known->st_size || file.st_mtim.tv_sec != known->st_mtim.tv_sec ||
	       file.st_mtim.tv_nsec != known->st_mtim.tv_nsec ||
	       stat(vault->log_paths[copy], &log) < 0 || !is_same_file(&log, &vault->logs[copy]);
}

static bool needs_recovery(const struct vault *vault)
{
	return !vault->database || vault->suspect || is_disturbed(vault, COPY_MAIN) ||
	       is_disturbed(vault, COPY_MIRROR);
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

static int fail_to_enter(const struct vault *vault, int error, struct problem *problem)
{
	return problem_set(problem, -EIO, "cannot use %s: %s", vault->directory.path,
			   error == -EWOULDBLOCK ? "another daemon is using it" : strerror(-error));
}

static int fail_to_write(const struct vault *vault, struct problem *problem)
{
	return problem_set(problem, -EIO, "cannot write to %s: %s", vault->directory.path,
			   problem->message);
}

static int refuse(struct vault *vault, struct problem *problem)
{
	database_close(vault->database, false);
	vault->database = NULL;
	vault->readable = -1;
	problem_set(&vault->refusal, -EIO, "%s; persistent timers are refused until a restart",
		    problem->message);
	*problem = vault->refusal;
	return -EIO;
}

static int connect_copies(struct vault *vault, struct problem *problem)
{
	char *const *paths = vault->directory.paths;

	database_close(vault->database, false);
	vault->database = NULL;

	int error = database_open(paths[COPY_MAIN], paths[COPY_MIRROR], &vault->database, problem);
	note_files(vault);
	return error;
}

/* `latest` is the last change that is known to have been made. */
static int note_loss(struct vault *vault, const struct head *latest, struct problem *problem)
{
	const struct head *found = database_head(vault->database, COPY_MAIN);

	if (latest->change <= found->change || latest->total == found->total)
		return 0;
	notice_raise(&vault->directory, NOTICE_DAMAGED,
		     "the last changes to %s are lost (%" PRId64 ", with %" PRId64
		     " rows of the takings)",
		     vault->directory.path, latest->change - found->change,
		     latest->last_taking - found->last_taking);
	database_skip_to(vault->database, latest);
	return commit(vault, &(struct buffer){0}, problem);
}

/* Leaves the database open, with its mirror up to date, or closed. */
static int take_over(struct vault *vault, const struct survey *survey, struct problem *problem)
{
	struct state_directory *directory = &vault->directory;
	struct head latest = vault->has_read && vault->database ? vault->head : read_witness(vault);
	int64_t known_total = vault->head.total;

	close_witness(vault);
	int error = recovery_repair(survey, directory, vault->database, problem);
	if (!error) {
		vault->migrating = false;
		vault->readable = COPY_MAIN;
		error = connect_copies(vault, problem);
	}
	if (!error) {
		vault->head = *database_head(vault->database, COPY_MAIN);
		vault->stale |=
			vault->has_read && !survey->migrates && vault->head.total != known_total;
		error = note_loss(vault, &latest, problem);
	}
	if (!error)
		error = database_mirror(vault->database, problem);
	if (error == -EBADMSG && vault->database) {
		notice_raise(directory, NOTICE_RECOVERED,
			     "%s cannot follow (%s); it is written anew",
			     directory->paths[COPY_MIRROR], problem->message);
		error = recovery_replace_mirror(directory, problem);
		if (!error)
			error = connect_copies(vault, problem);
	}
	if (!error)
		return 0;
	database_close(vault->database, false);
	vault->database = NULL;
	return fail_to_write(vault, problem);
}

/* Rows that can be read are given even if the disk takes no repair. */
static int load(struct vault *vault, const struct survey *survey, struct buffer *rows,
		struct problem *problem)
{
	bool is_whole = survey->migrates || survey->best >= 0;
	struct survey salvaged = {.best = COPY_MAIN};

	if (!is_whole && take_over(vault, survey, problem))
		return refuse(vault, problem);
	if (!is_whole) {
		database_close(vault->database, true);
		vault->database = NULL;
	}
	if (survey_read(is_whole ? survey : &salvaged, &vault->directory, rows, problem)) {
		buffer_truncate(rows, 0);
		problem_set(problem, -EIO, "cannot read %s: %s", vault->directory.path,
			    problem->message);
		return refuse(vault, problem);
	}
	vault->has_read = true;
	vault->migrating = survey->migrates;
	if (!is_whole)
		return connect_copies(vault, problem) ? fail_to_write(vault, problem) : 0;
	if (!survey->migrates) {
		vault->readable = survey->best;
		vault->head = survey->copies[survey->best].head;
	}
	return take_over(vault, survey, problem);
}

int vault_load(struct vault *vault, struct buffer *rows, struct problem *problem)
{
	struct survey survey;

	int error = enter(&vault->directory, false);
	if (error == -ENOENT)
		return 0;
	if (error < 0) {
		fail_to_enter(vault, error, problem);
		return refuse(vault, problem);
	}

	if (survey_make(&survey, &vault->directory, problem))
		error = refuse(vault, problem);
	else
		error = survey_is_empty(&survey) ? 0 : load(vault, &survey, rows, problem);
	survey_finish(&survey);
	return error;
}

/* Whether somebody has put timers there that the daemon never read, as from a backup. */
static bool is_foreign(const struct vault *vault, const struct survey *survey, bool moved)
{
	if (survey->migrates)
		return moved || !vault->migrating;
	if (survey->best < 0)
		return !vault->has_read && !survey_is_empty(survey);

	const struct head *found = &survey->copies[survey->best].head;
	return found->total != vault->head.total && !vault->migrating &&
	       (moved || found->change > vault->head.change);
}

/* `*found` says whether the next start would find the latest change, even if this fails. */
static int recover_locked(struct vault *vault, bool *found, struct problem *problem)
{
	struct survey survey;

	/* What is open may be all that is left of the latest changes. */
	if (vault->database)
		database_mirror(vault->database, NULL);

	int moved = enter(&vault->directory, true);
	if (moved < 0)
		return fail_to_enter(vault, moved, problem);

	int error = survey_make(&survey, &vault->directory, problem);
	if (!error && is_foreign(vault, &survey, moved))
		error = problem_set(problem, -EIO, "%s has been given other timers since the start",
				    vault->directory.path);
	if (error) {
		refuse(vault, problem);
	} else {
		vault->suspect = false;
		vault->readable = survey.migrates ? -1 : survey.best;
		*found = survey.best >= 0 &&
			 survey.copies[survey.best].head.total == vault->head.total;
		error = take_over(vault, &survey, problem);
		vault->has_read |= !error;
	}
	survey_finish(&survey);
	return error;
}

static int recover(struct vault *vault, bool *found, struct problem *problem)
{
	if (vault->refusal.error) {
		*problem = vault->refusal;
		return -EIO;
	}
	pthread_mutex_lock(&vault->lock);
	int error = recover_locked(vault, found, problem);
	pthread_mutex_unlock(&vault->lock);
	return error;
}

static int refuse_stale(const struct vault *vault, struct problem *problem)
{
	return problem_set(problem, -ESTALE, "%s has lost changes", vault->directory.path);
}

static int make_ready(struct vault *vault, struct problem *problem)
{
	bool found;

	if (vault->database && !database_needs_checkpoint(vault->database) &&
	    !is_disturbed(vault, COPY_MAIN))
		return 0;
	if (needs_recovery(vault))
		return recover(vault, &found, problem);
	database_checkpoint(vault->database);
	note_files(vault);
	return 0;
}

int vault_write(struct vault *vault, const struct buffer *rows, bool whole, struct problem *problem)
{
	int error = make_ready(vault, problem);

	for (int tries = 0; !error && tries < 2; tries++) {
		bool found = false;

		if (vault->stale && !whole)
			return refuse_stale(vault, problem);

		int result = commit(vault, rows, problem);
		vault->stale &= result != 0;
		if (result != -EBADMSG && !is_disturbed(vault, COPY_MAIN))
			return result ? fail_to_write(vault, problem) : 0;

		error = recover(vault, &found, problem);
		if (result == 0 && (found || (!error && !vault->stale)))
			return 0;
	}
	return error ? error
		     : problem_set(problem, -EIO, "cannot write to %s: it is damaged again at once",
				   vault->directory.path);
}

int vault_mirror(struct vault *vault, struct problem *problem)
{
	bool found;

	int error = needs_recovery(vault) ? -EBADMSG : database_mirror(vault->database, problem);
	if (error == -EBADMSG)
		error = recover(vault, &found, problem);
	else if (error)
		error = fail_to_write(vault, problem);
	else
		error = make_ready(vault, problem);
	return !error && vault->stale ? refuse_stale(vault, problem) : error;
}

void vault_destroy(struct vault *vault)
{
	struct state_directory *directory = &vault->directory;
	bool tidy = !needs_recovery(vault) && database_mirror(vault->database, NULL) == 0;

	database_close(vault->database, tidy);
	close_witness(vault);
	if (tidy)
		unlinkat(directory->fd, WITNESS_NAME, 0);
	if (directory->fd >= 0)
		close(directory->fd);
	for (enum copy copy = 0; copy < COPY_COUNT; copy++) {
		free(directory->paths[copy]);
		free(vault->log_paths[copy]);
	}
	free(directory->path);
	pthread_mutex_destroy(&vault->lock);
	free(vault);
}

bool vault_is_open(const struct vault *vault)
{
	return vault->database != NULL;
}

int vault_acknowledge(struct vault *vault, struct problem *problem)
{
	if (vault->refusal.error) {
		*problem = vault->refusal;
		return -EIO;
	}

	int error = notice_clear(&vault->directory);
	if (!error)
		return 0;
	problem_set(problem, -EIO, "%s", strerror(-error));
	return fail_to_write(vault, problem);
}

enum notice vault_notice(const struct vault *vault)
{
	return vault->directory.notice;
}

int64_t vault_last_taking(const struct vault *vault)
{
	return vault->head.last_taking;
}

static int ask_locked(struct vault *vault, struct takings_query *query, struct problem *problem)
{
	sqlite3 *db = NULL;
	int error = 0;

	if (vault->refusal.error) {
		*problem = vault->refusal;
		return -EIO;
	}
	if (vault->readable < 0 && vault->has_read && !vault->migrating)
		return problem_set(problem, -EIO, "no copy of the takings is whole");
	if (vault->database)
		error = schema_open(vault->directory.paths[COPY_MAIN], SQLITE_OPEN_READONLY, &db,
				    problem);
	else if (vault->readable >= 0)
		error = schema_open_at_rest(vault->directory.paths[vault->readable], &db, problem);
	if (!error)
		error = takings_answer(db, query, problem);
	sqlite3_close(db);
	if (error != -EIO && error != -EBADMSG)
		return error;
	vault->suspect = true;
	return problem_set(problem, -EBADMSG, "cannot read the takings in %s: %s",
			   vault->directory.path, problem->message);
}

int vault_ask(struct vault *vault, struct takings_query *query, struct problem *problem)
{
	pthread_mutex_lock(&vault->lock);
	int error = ask_locked(vault, query, problem);
	pthread_mutex_unlock(&vault->lock);
	return error;
}
