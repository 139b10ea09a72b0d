#include "client/ctl/walls/wall-file.h"

#include <stdlib.h>
#include <string.h>

#include "client/ctl/walls/wall-row.h"
#include "common/number.h"
#include "common/text.h"
#include "protocol/limit.h"

#define DIGITS "0123456789"

struct wall_reader {
	struct wall_file file;
	size_t capacity;
	struct problem *problem;
	size_t line;
	struct wall_row row;
	size_t columns[4]; /* of x1, y1, x2 and y2 */
	size_t column_count;

	/* The first lines with a decimal point, a decimal comma, and a comma as in 1,234; or 0. */
	size_t point_line;
	size_t comma_line;
	size_t doubtful_line;
};

static size_t kept_cells(const struct wall_row *row)
{
	return row->count < WALL_ROW_CELLS_MAX ? row->count : WALL_ROW_CELLS_MAX;
}

/* Whether a word is a number, a damaged one, or what programs write for a missing one. */
static bool looks_numeric(const char *word)
{
	if (*word == '#' || text_equal(word, "n/a") || text_equal(word, "na") ||
	    text_equal(word, "null"))
		return true;
	word += strspn(word, "+-.");
	return (*word >= '0' && *word <= '9') || text_equal(word, "nan") || text_equal(word, "inf");
}

/* A title may hold a number or two, but a row of numbers with slips in it is no title. */
static bool is_heading(const struct wall_row *row)
{
	size_t numbers = 0;
	size_t words = 0;

	for (size_t i = 0; i < kept_cells(row); i++) {
		if (looks_numeric(row->cells[i]))
			numbers++;
		else
			words += row->cells[i][0] != '\0';
	}
	return words > 0 && numbers < 3;
}

/* The digit of a heading such as x1, X_2 or `x0 (px)`, or -1 if it is not of this axis. */
static int heading_digit(const char *cell, const char *axis)
{
	if (*cell == '\0' || !strchr(axis, *cell))
		return -1;
	cell += 1 + strspn(cell + 1, "_ ");
	return strspn(cell, DIGITS) == 1 ? *cell - '0' : -1;
}

/* Finds the two columns of an axis, the one with the lower digit first. */
static bool find_columns(const struct wall_row *row, const char *axis, size_t *from, size_t *to)
{
	size_t found[2];
	size_t count = 0;

	for (size_t i = 0; i < kept_cells(row); i++)
		if (heading_digit(row->cells[i], axis) >= 0 && count++ < 2)
			found[count - 1] = i;
	if (count != 2)
		return false;

	bool swapped = heading_digit(row->cells[found[0]], axis) >
		       heading_digit(row->cells[found[1]], axis);
	*from = found[swapped];
	*to = found[!swapped];
	return true;
}

/* A header that names the four columns may have them in any order, among others. */
static bool take_header(struct wall_reader *reader)
{
	size_t columns[4];

	if (!find_columns(&reader->row, "xX", &columns[0], &columns[2]) ||
	    !find_columns(&reader->row, "yY", &columns[1], &columns[3]))
		return false;
	memcpy(reader->columns, columns, sizeof(columns));
	reader->column_count = reader->row.count;
	return true;
}

static int check_title(const struct wall_reader *reader)
{
	static const char *const sizes[] = {"w", "width", "dx", "length"};
	const struct wall_row *row = &reader->row;

	for (size_t i = 0; row->count == 4 && i < ARRAY_LENGTH(sizes); i++)
		if (text_equal(row->cells[0], "x") && text_equal(row->cells[2], sizes[i]))
			return problem_set(reader->problem, -EINVAL,
					   "the column '%s' is a size, but a row is x1 y1 x2 y2",
					   row->cells[2]);
	return 0;
}

static void note_decimal_mark(struct wall_reader *reader, const char *cell)
{
	const char *digits = cell + strspn(cell, "+-");
	size_t whole = strspn(digits, DIGITS);
	size_t *line = digits[whole] == '.' ? &reader->point_line : &reader->comma_line;

	if (digits[whole] != '.' && digits[whole] != ',')
		return;
	if (digits[whole] == ',' && whole >= 1 && whole <= 3 && *digits != '0' &&
	    strlen(digits + whole) == 4)
		line = &reader->doubtful_line;
	if (*line == 0)
		*line = reader->line;
}

static int read_number(struct wall_reader *reader, size_t column, double *number)
{
	const char *cell = column < reader->row.count ? reader->row.cells[column] : "";
	const char *end = number_scan(cell, true, number);

	if (*cell == '\0')
		return problem_set(reader->problem, -EINVAL, "column %zu is empty", column + 1);
	if (!end || *end)
		return problem_set(reader->problem, -EINVAL, "'%.64s' is not a number", cell);
	if (*number < -LIMIT_COORDINATE || *number > LIMIT_COORDINATE)
		return problem_set(reader->problem, -E2BIG, "'%.64s' is not within 1e7 of zero",
				   cell);
	note_decimal_mark(reader, cell);
	return 0;
}

static int make_room(struct wall_reader *reader)
{
	struct wall_file *file = &reader->file;

	if (file->point_count / 2 == LIMIT_WALLS)
		return problem_set(reader->problem, -E2BIG, "the limit is %d walls", LIMIT_WALLS);
	if (file->point_count < reader->capacity)
		return 0;

	size_t capacity = reader->capacity * 2 + 256;
	struct ooze_point *points = reallocarray(file->points, capacity, sizeof(*points));
	if (!points)
		return problem_set(reader->problem, -ENOMEM, "out of memory");
	file->points = points;
	reader->capacity = capacity;
	return 0;
}

static int take_wall(struct wall_reader *reader)
{
	size_t count = reader->row.count;
	double numbers[4];
	int error = 0;

	/* Where the header has other columns, the last of them may be left empty. */
	if (count > reader->column_count || (count < 4 && reader->column_count == 4))
		return problem_set(reader->problem, -EINVAL,
				   "a row is x1 y1 x2 y2, but this has %zu column%s where %zu were "
				   "expected",
				   count, count == 1 ? "" : "s", reader->column_count);
	for (size_t i = 0; i < 4 && !error; i++)
		error = read_number(reader, reader->columns[i], &numbers[i]);
	if (!error)
		error = make_room(reader);
	for (size_t i = 0; i < 4 && !error; i += 2)
		reader->file.points[reader->file.point_count++] =
			(struct ooze_point){numbers[i], numbers[i + 1]};
	return error;
}

static int take_line(struct wall_reader *reader, const char *line, size_t length)
{
	if (!wall_row_split(&reader->row, line, length))
		return problem_set(reader->problem, -ENOMEM, "out of memory");
	if (reader->row.count == 0)
		return 0;
	if (!is_heading(&reader->row))
		return take_wall(reader);
	if (take_header(reader))
		return 0;

	/* Words among the walls may be a damaged wall, so titles come only before them. */
	bool before_walls = reader->file.point_count == 0 && reader->column_count == 4;
	return before_walls ? check_title(reader) : take_wall(reader);
}

/* A comma is a decimal mark only if the file shows that it is, and uses no other. */
static int check_decimal_marks(struct wall_reader *reader)
{
	if (reader->doubtful_line && !reader->comma_line) {
		reader->line = reader->doubtful_line;
		return problem_set(reader->problem, -EINVAL,
				   "the comma in a number such as 1,234 may mark thousands or "
				   "decimals: write 1234 or 1.234");
	}
	if (reader->comma_line && reader->point_line) {
		reader->line = reader->comma_line;
		return problem_set(reader->problem, -EINVAL,
				   "a number has a decimal comma, but one on line %zu has a point: "
				   "use one or the other, and no marks for thousands",
				   reader->point_line);
	}
	return 0;
}

static int take_lines(struct wall_reader *reader, const char *bytes, size_t size)
{
	for (size_t start = 0; start < size;) {
		size_t end = start;
		while (end < size && bytes[end] != '\n' && bytes[end] != '\r')
			end++;
		reader->line++;

		int error = take_line(reader, bytes + start, end - start);
		if (error)
			return error;
		start = end + 1 + (end + 1 < size && bytes[end] == '\r' && bytes[end + 1] == '\n');
	}
	return check_decimal_marks(reader);
}

int wall_file_parse(const char *bytes, size_t size, struct wall_file *file, struct problem *problem)
{
	struct wall_reader reader = {
		.problem = problem, .columns = {0, 1, 2, 3}, .column_count = 4};
	int error = take_lines(&reader, bytes, size);

	buffer_finish(&reader.row.text);
	if (error) {
		free(reader.file.points);
		return problem_set(problem, error, "line %zu: %s", reader.line,
				   problem ? problem->message : "");
	}
	if (reader.file.point_count == 0)
		return problem_set(problem, -EINVAL, "there is no row of x1 y1 x2 y2 in it");
	*file = reader.file;
	return 0;
}
