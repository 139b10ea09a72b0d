#include "client/ctl/walls/wall-file.h"

#include <stdlib.h>
#include <string.h>

#include "client/ctl/walls/wall-row.h"
#include "common/number.h"
#include "common/text.h"

#define DIGITS "0123456789"

struct wall_reader {
	struct wall_file file;
	bool split;
	struct problem *problem;
	size_t line;
	struct wall_row row;
	size_t columns[4]; /* of x1, y1, x2 and y2 */
	size_t column_count;
	size_t name_column; /* these two are SIZE_MAX if there is none */
	size_t role_column;
	bool by_tabs;      /* as the header is */
	size_t total_line; /* or 0 */

	/* The first lines with a decimal point, a decimal comma, and a comma as in 1,234; or 0. */
	size_t point_line;
	size_t comma_line;
	size_t doubtful_line;
};

static size_t kept_cells(const struct wall_row *row)
{
	return row->count < WALL_ROW_CELLS_MAX ? row->count : WALL_ROW_CELLS_MAX;
}

static const char *cell_at(const struct wall_row *row, size_t column)
{
	return column < kept_cells(row) ? row->cells[column] : "";
}

static size_t find_cell(const struct wall_row *row, const char *text)
{
	for (size_t i = 0; i < kept_cells(row); i++)
		if (text_equal(row->cells[i], text))
			return i;
	return SIZE_MAX;
}

static size_t row_count(const struct wall_file *file)
{
	return (file->plain.count + file->named.count) / 2;
}

/* The sums that a spreadsheet puts beneath its columns. */
static bool is_total(const struct wall_row *row)
{
	static const char *const labels[] = {"total", "total:", "totals", "grand total", "sum"};

	for (size_t i = 0; i < ARRAY_LENGTH(labels); i++)
		if (find_cell(row, labels[i]) != SIZE_MAX)
			return true;
	return false;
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
	reader->name_column = find_cell(&reader->row, "name");
	reader->role_column = find_cell(&reader->row, "split-as");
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
	const char *cell = cell_at(&reader->row, column);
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

static int append_wall(struct wall_reader *reader, struct point_list *list, const double *numbers)
{
	if (row_count(&reader->file) == LIMIT_WALLS)
		return problem_set(reader->problem, -E2BIG, "the limit is %d walls", LIMIT_WALLS);
	if (list->count == list->capacity) {
		size_t capacity = list->capacity * 2 + 256;
		struct ooze_point *points = reallocarray(list->points, capacity, sizeof(*points));
		if (!points)
			return problem_set(reader->problem, -ENOMEM, "out of memory");
		list->points = points;
		list->capacity = capacity;
	}
	list->points[list->count++] = (struct ooze_point){numbers[0], numbers[1]};
	list->points[list->count++] = (struct ooze_point){numbers[2], numbers[3]};
	return 0;
}

static int append_named(struct wall_reader *reader, const char *name, enum wall_role role,
			const double *numbers)
{
	struct buffer *objects = &reader->file.objects;
	struct wall_object object = {.role = role, .first = reader->file.named.count, .count = 2};
	struct wall_object *last =
		objects->length
			? (struct wall_object *)(void *)(objects->data + objects->length) - 1
			: NULL;

	if (strlen(name) > LIMIT_NAME_BYTES)
		return problem_set(reader->problem, -E2BIG, "the name '%.64s...' is too long",
				   name);
	for (size_t i = 0; name[i]; i++)
		object.name[i] = (char)(name[i] == ' ' ? '-' : name[i]);
	if (last && last->role == role && strcmp(last->name, object.name) == 0)
		last->count += 2;
	else
		buffer_append(objects, &object, sizeof(object));
	if (objects->failed)
		return problem_set(reader->problem, -ENOMEM, "out of memory");
	return append_wall(reader, &reader->file.named, numbers);
}

static int file_wall(struct wall_reader *reader, const double *numbers)
{
	const char *name = cell_at(&reader->row, reader->name_column);
	const char *word = cell_at(&reader->row, reader->role_column);
	enum wall_role role = text_equal(word, "open")     ? WALL_ROLE_OPEN
			      : text_equal(word, "target") ? WALL_ROLE_TARGET
							   : WALL_ROLE_WALL;

	if (role == WALL_ROLE_WALL && *word && !text_equal(word, "wall"))
		return problem_set(reader->problem, -EINVAL, "'%.64s' is not wall, open or target",
				   word);
	if (reader->split && *name)
		return append_named(reader, name, role, numbers);
	return role == WALL_ROLE_WALL ? append_wall(reader, &reader->file.plain, numbers) : 0;
}

static int take_wall(struct wall_reader *reader)
{
	size_t count = reader->row.count;
	double numbers[4];
	int error = 0;

	if (reader->total_line)
		return problem_set(reader->problem, -EINVAL,
				   "more follows the total on line %zu, which must come last",
				   reader->total_line);

	/* Where the header has other columns, the last of them may be left empty. */
	if (count > reader->column_count || (count < 4 && reader->column_count == 4))
		return problem_set(reader->problem, -EINVAL,
				   "a row is x1 y1 x2 y2, but this has %zu column%s where %zu were "
				   "expected",
				   count, count == 1 ? "" : "s", reader->column_count);
	for (size_t i = 0; i < 4 && !error; i++)
		error = read_number(reader, reader->columns[i], &numbers[i]);
	return error ? error : file_wall(reader, numbers);
}

/* Under a header with tabs, a cell may be empty or hold spaces, if the row then fits the header. */
static bool split_line(struct wall_reader *reader, const char *line, size_t length)
{
	struct wall_row *row = &reader->row;

	if (reader->by_tabs && wall_row_split(row, line, length, true) && row->count >= 4 &&
	    row->count <= reader->column_count)
		return true;
	return wall_row_split(row, line, length, false);
}

/* Tabs that only line the columns up leave empty cells. */
static bool take_header_with_tabs(struct wall_reader *reader, const char *line, size_t length)
{
	struct wall_row *row = &reader->row;

	if (!memchr(line, '\t', length) || !wall_row_split(row, line, length, true) ||
	    row->count <= 4)
		return false;
	for (size_t i = 1; i < kept_cells(row); i++)
		if (*row->cells[i] == '\0')
			return false;
	return take_header(reader);
}

static int take_line(struct wall_reader *reader, const char *line, size_t length)
{
	if (row_count(&reader->file) == 0 && take_header_with_tabs(reader, line, length)) {
		reader->by_tabs = true;
		return 0;
	}
	if (!split_line(reader, line, length))
		return problem_set(reader->problem, -ENOMEM, "out of memory");
	if (reader->row.count == 0)
		return 0;
	if (row_count(&reader->file) > 0 && reader->role_column == SIZE_MAX &&
	    is_total(&reader->row)) {
		reader->total_line = reader->line;
		return 0;
	}
	if (!is_heading(&reader->row))
		return take_wall(reader);
	if (take_header(reader))
		return 0;

	/* Words among the walls may be a damaged wall, so titles come only before them. */
	bool before_walls = row_count(&reader->file) == 0 && reader->column_count == 4;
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

int wall_file_parse(const char *bytes, size_t size, bool split, struct wall_file *file,
		    struct problem *problem)
{
	struct wall_reader reader = {
		.split = split,
		.problem = problem,
		.columns = {0, 1, 2, 3},
		.column_count = 4,
		.name_column = SIZE_MAX,
		.role_column = SIZE_MAX,
	};
	int error = take_lines(&reader, bytes, size);

	buffer_finish(&reader.row.text);
	if (error) {
		wall_file_finish(&reader.file);
		return problem_set(problem, error, "line %zu: %s", reader.line,
				   problem ? problem->message : "");
	}
	if (row_count(&reader.file) == 0)
		return problem_set(problem, -EINVAL, "there is no row of x1 y1 x2 y2 in it");
	*file = reader.file;
	return 0;
}

void wall_file_finish(struct wall_file *file)
{
	free(file->plain.points);
	free(file->named.points);
	buffer_finish(&file->objects);
}
