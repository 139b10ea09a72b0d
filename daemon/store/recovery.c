#include "daemon/store/recovery.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/store/disk.h"
#include "daemon/store/format-1.h"

#define MARKER_NAME "timers"
#define OLD_FOLDER "format-1"

/* An earlier release sees a later format here, and leaves the directory alone. */
static const char marker_text[] =
	"ooze-state 3\n# The timers are in ooze.db.\nend b316face95462999\n";

const char *const copy_file_names[COPY_COUNT] = {"ooze.db", "mirror.db"};
const char *const notice_names[NOTICE_COUNT] = {"ok", "recovered", "damaged"};

void notice_raise(struct state_directory *directory, enum notice notice, const char *format, ...)
{
	char line[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line) - 1, format, arguments);
	va_end(arguments);
	log_at(notice == NOTICE_DAMAGED ? LEVEL_ERROR : LEVEL_WARNING, "storage: %s: %s",
	       notice_names[notice], line);

	size_t length = strlen(line);
	line[length] = '\n';
	disk_replace(directory->fd, notice_names[notice], line, length + 1);
	if (notice > directory->notice)
		directory->notice = notice;
}

int notice_clear(struct state_directory *directory)
{
	if (directory->notice == NOTICE_NONE)
		return 0;
	for (int notice = NOTICE_RECOVERED; notice < NOTICE_COUNT; notice++)
		if (unlinkat(directory->fd, notice_names[notice], 0) < 0 && errno != ENOENT)
			return -errno;
	if (fsync(directory->fd) < 0)
		return -errno;
	directory->notice = NOTICE_NONE;
	return 0;
}

static void examine_copy(struct finding *finding, const char *path)
{
	sqlite3 *db = NULL;

	if (access(path, F_OK) < 0 && errno == ENOENT) {
		finding->error = problem_set(&finding->problem, -ENOENT, "it is missing");
		return;
	}
	finding->error = schema_open_at_rest(path, &db, &finding->problem);
	if (!finding->error)
		finding->error = schema_check(db, &finding->head, &finding->problem);
	if (!finding->error)
		finding->format = schema_format(db, "main");
	sqlite3_close(db);
}

static void choose_best(struct inspection *inspection)
{
	struct finding *first = &inspection->copies[COPY_MAIN];
	const struct finding *mirror = &inspection->copies[COPY_MIRROR];

	if (!first->error && !mirror->error && first->head.change < mirror->head.change)
		first->error =
			problem_set(&first->problem, -EBADMSG, "it is older than its mirror");
	if (first->error)
		inspection->best = mirror->error ? -1 : COPY_MIRROR;
	else
		inspection->best = COPY_MAIN;
}

/* The migration is its first change. After any other, format 1 would bring spent credit back. */
static bool is_unused(const struct inspection *inspection)
{
	for (enum copy copy = 0; copy < COPY_COUNT; copy++) {
		const struct finding *finding = &inspection->copies[copy];

		if (finding->error ? finding->error != -ENOENT : finding->head.change > 1)
			return false;
	}
	return true;
}

static int read_beside(const char *name, struct buffer *content, void *data)
{
	const struct state_directory *directory = data;

	return disk_read(directory->fd, name, content);
}

static int examine_marker(struct inspection *inspection, struct state_directory *directory,
			  struct problem *problem)
{
	struct buffer text = {0};

	int error = disk_read(directory->fd, MARKER_NAME, &inspection->old_text);
	inspection->marker = error == -ENOENT ? MARKER_MISSING : MARKER_WRONG;
	if (error && error != -ENOENT && inspection->best < 0)
		return problem_set(problem, -EIO, "cannot read %s/" MARKER_NAME ": %s",
				   directory->path, strerror(-error));
	if (error)
		return 0;

	buffer_append(&text, inspection->old_text.data, inspection->old_text.length);
	int format = format_1_identify(&text, &inspection->mended, NULL);
	if (format == SCHEMA_FORMAT && !inspection->mended) {
		inspection->marker = MARKER_RIGHT;
	} else if (format == 2 && !inspection->mended) {
		inspection->marker = MARKER_FORMAT_2;
	} else if (format > SCHEMA_FORMAT) {
		error = problem_set(problem, -EIO,
				    "%s is left alone: a later release wrote it, in format %d",
				    directory->path, format);
	} else if (format == 1) {
		struct problem fault;

		inspection->marker = MARKER_FORMAT_1;
		if (is_unused(inspection))
			inspection->lost_icons = format_1_read(&text, read_beside, directory,
							       &inspection->old_rows, &fault);
		inspection->migrates = is_unused(inspection) && inspection->lost_icons >= 0;
	}
	buffer_finish(&text);
	return error;
}

int inspection_make(struct inspection *inspection, struct state_directory *directory,
		    struct problem *problem)
{
	*inspection = (struct inspection){0};
	for (enum notice notice = NOTICE_RECOVERED; notice < NOTICE_COUNT; notice++)
		if (notice > directory->notice &&
		    faccessat(directory->fd, notice_names[notice], F_OK, 0) == 0)
			directory->notice = notice;
	for (enum copy copy = 0; copy < COPY_COUNT; copy++)
		examine_copy(&inspection->copies[copy], directory->paths[copy]);
	choose_best(inspection);

	int error = examine_marker(inspection, directory, problem);
	for (enum copy copy = 0; !error && inspection->best < 0 && copy < COPY_COUNT; copy++)
		if (inspection->copies[copy].error == -EIO)
			error = problem_set(problem, -EIO, "cannot read %s: %s",
					    directory->paths[copy],
					    inspection->copies[copy].problem.message);
	return error;
}

void inspection_finish(struct inspection *inspection)
{
	buffer_finish(&inspection->old_text);
	buffer_finish(&inspection->old_rows);
}

bool inspection_is_empty(const struct inspection *inspection)
{
	return inspection->marker == MARKER_MISSING &&
	       inspection->copies[COPY_MAIN].error == -ENOENT &&
	       inspection->copies[COPY_MIRROR].error == -ENOENT;
}

int inspection_read(const struct inspection *inspection, const struct state_directory *directory,
		    struct buffer *rows, struct problem *problem)
{
	sqlite3 *db = NULL;

	if (inspection->migrates) {
		buffer_append(rows, inspection->old_rows.data, inspection->old_rows.length);
		return rows->failed ? problem_set(problem, -ENOMEM, "out of memory") : 0;
	}

	const char *path = directory->paths[inspection->best < 0 ? COPY_MAIN : inspection->best];
	int error = inspection->best < 0 ? problem_set(problem, -EIO, "it is damaged again at once")
					 : schema_open_at_rest(path, &db, problem);
	if (!error)
		error = database_read(db, rows, problem);
	sqlite3_close(db);
	return error ? problem_set(problem, -EIO, "cannot read %s: %s", path, problem->message) : 0;
}

static int fail(int error, struct problem *problem)
{
	return error ? problem_set(problem, -EIO, "%s", strerror(-error)) : 0;
}

/* Where a new file's content comes from: one of these, or none for an empty one. */
struct origin {
	const struct buffer *rows;
	const char *path;
};

static int make_incoming(const char *path, struct origin origin, struct problem *problem)
{
	sqlite3 *db = NULL;

	if (!origin.path)
		return database_make(path, origin.rows, problem);

	int error = schema_open_at_rest(origin.path, &db, problem);
	if (!error)
		error = database_copy(path, db, problem);
	sqlite3_close(db);
	return error;
}

static int replace_copy(struct state_directory *directory, enum copy copy, struct origin origin,
			struct problem *problem)
{
	char *path = memory_check(sqlite3_mprintf("%s/" DISK_INCOMING, directory->path));
	char aside[64];

	unlinkat(directory->fd, DISK_INCOMING "-wal", 0);
	int error = fail(disk_begin(directory->fd), problem);
	if (!error)
		error = make_incoming(path, origin, problem);
	if (!error)
		error = fail(
			disk_set_aside(directory->fd, copy_file_names[copy], aside, sizeof(aside)),
			problem);
	if (!error)
		error = fail(disk_install(directory->fd, copy_file_names[copy]), problem);
	if (error)
		unlinkat(directory->fd, DISK_INCOMING, 0);
	else if (faccessat(directory->fd, aside, F_OK, 0) == 0)
		log_info("storage: the old %s is set aside as %s", directory->paths[copy], aside);
	sqlite3_free(path);
	return error;
}

int recovery_replace_mirror(struct state_directory *directory, struct problem *problem)
{
	return replace_copy(directory, COPY_MIRROR,
			    (struct origin){.path = directory->paths[COPY_MAIN]}, problem);
}

/*
 * Until the marker takes its place, format 1 is whole and is what counts. Copies that are there
 * already are those of a migration that was cut short, and hold nothing of their own.
 */
static int migrate(const struct inspection *inspection, struct state_directory *directory,
		   struct problem *problem)
{
	if (inspection->mended)
		notice_raise(directory, NOTICE_RECOVERED,
			     "%s/" MARKER_NAME " had been altered, and is mended by its checksum",
			     directory->path);
	if (inspection->lost_icons > 0)
		notice_raise(
			directory, NOTICE_DAMAGED,
			"icons are missing or damaged in %s (%d); their timers return without them",
			directory->path, inspection->lost_icons);

	int folder = disk_open_folder(directory->fd, OLD_FOLDER);
	if (folder < 0)
		return fail(folder, problem);

	int error = fail(disk_replace(folder, MARKER_NAME, inspection->old_text.data,
				      inspection->old_text.length),
			 problem);
	close(folder);
	for (enum copy copy = 0; copy < COPY_COUNT; copy++)
		unlinkat(directory->fd, copy_file_names[copy], 0);
	if (!error)
		error = replace_copy(directory, COPY_MAIN,
				     (struct origin){.rows = &inspection->old_rows}, problem);
	return error ? error : recovery_replace_mirror(directory, problem);
}

static int restore_other(const struct inspection *inspection, struct state_directory *directory,
			 bool quiet, struct problem *problem)
{
	enum copy other = inspection->best == COPY_MAIN ? COPY_MIRROR : COPY_MAIN;

	if (!inspection->copies[other].error)
		return 0;
	if (!quiet)
		notice_raise(directory, NOTICE_RECOVERED,
			     "%s cannot be used (%s); %s takes its place", directory->paths[other],
			     inspection->copies[other].problem.message,
			     copy_file_names[inspection->best]);
	return replace_copy(directory, other,
			    (struct origin){.path = directory->paths[inspection->best]}, problem);
}

/* Where both have a row, the database's is the later one. */
static int salvage(const struct inspection *inspection, struct state_directory *directory,
		   struct problem *problem)
{
	struct buffer rows = {0};

	if (inspection->marker >= MARKER_WRONG && is_unused(inspection))
		notice_raise(directory, NOTICE_DAMAGED,
			     "%s/" MARKER_NAME " is damaged past mending, and there is no database",
			     directory->path);
	else
		notice_raise(directory, NOTICE_DAMAGED,
			     "neither %s (%s) nor its mirror (%s) is whole; only the rows whose "
			     "checksums are right are kept",
			     directory->paths[COPY_MAIN],
			     inspection->copies[COPY_MAIN].problem.message,
			     inspection->copies[COPY_MIRROR].problem.message);
	for (int copy = COPY_COUNT - 1; copy >= 0; copy--) {
		sqlite3 *db = NULL;

		if (schema_open_at_rest(directory->paths[copy], &db, NULL) == 0)
			database_salvage(db, &rows);
		sqlite3_close(db);
	}

	int error = replace_copy(directory, COPY_MAIN, (struct origin){.rows = &rows}, problem);
	buffer_finish(&rows);
	return error;
}

static int start_over(const struct inspection *inspection, struct state_directory *directory,
		      struct problem *problem)
{
	int error = inspection_is_empty(inspection)
			    ? replace_copy(directory, COPY_MAIN, (struct origin){0}, problem)
			    : salvage(inspection, directory, problem);

	return error ? error : recovery_replace_mirror(directory, problem);
}

static int write_marker(const struct inspection *inspection, struct state_directory *directory,
			struct problem *problem)
{
	char aside[64];
	int error = 0;

	if (inspection->marker == MARKER_RIGHT)
		return 0;
	if (inspection->marker >= MARKER_WRONG && !inspection->migrates) {
		error = disk_set_aside(directory->fd, MARKER_NAME, aside, sizeof(aside));
		if (!error)
			log_info("storage: the old %s/" MARKER_NAME " is set aside as %s",
				 directory->path, aside);
	}
	if (!error)
		error = disk_replace(directory->fd, MARKER_NAME, marker_text, strlen(marker_text));
	return fail(error, problem);
}

static int repair_copies(const struct inspection *inspection, struct state_directory *directory,
			 struct problem *problem)
{
	static const char *const faults[] = {
		[MARKER_MISSING] = "is missing",
		[MARKER_WRONG] = "is damaged",
		[MARKER_FORMAT_1] = "is in format 1 again, and is not read",
	};

	if (inspection->migrates)
		return migrate(inspection, directory, problem);
	if (inspection->best < 0)
		return start_over(inspection, directory, problem);

	/* The marker comes last when a directory is first set up, and that may have been cut short.
	 */
	bool is_new = inspection->marker == MARKER_MISSING &&
		      inspection->copies[inspection->best].head.change == 0;
	if (faults[inspection->marker] && !is_new)
		notice_raise(directory, NOTICE_RECOVERED,
			     "%s/" MARKER_NAME " %s; it is written anew", directory->path,
			     faults[inspection->marker]);
	return restore_other(inspection, directory, is_new, problem);
}

int recovery_repair(const struct inspection *inspection, struct state_directory *directory,
		    struct problem *problem)
{
	int error = fail(disk_sync_parent(directory->fd), problem);

	if (!error)
		error = repair_copies(inspection, directory, problem);
	if (!error)
		error = write_marker(inspection, directory, problem);
	if (error)
		return error;
	disk_move_all(directory->fd, FORMAT_1_ICON_PREFIX, OLD_FOLDER);
	if (inspection->migrates)
		log_info("storage: %s is migrated from format 1; the old files are in " OLD_FOLDER
			 "/",
			 directory->path);
	return 0;
}
