#include "client/ctl/walls/wall-row.h"

#include <string.h>

#include "protocol/limit.h"

#define BLANKS " \t"

/* What word processors, spreadsheets and DOS put where a person sees the plain thing, or nothing.
 */
static const struct lookalike {
	const char *bytes;
	const char *plain;
} lookalikes[] = {
	{"\xef\xbb\xbf", ""},   /* byte-order mark */
	{"\xe2\x80\x8b", ""},   /* zero-width space */
	{"\x1a", ""},           /* end of file */
	{"\xc2\xa0", " "},      /* no-break space */
	{"\xe2\x80\xaf", " "},  /* narrow no-break space */
	{"\xe3\x80\x80", " "},  /* ideographic space */
	{"\xe2\x88\x92", "-"},  /* minus sign */
	{"\xe2\x80\x93", "-"},  /* en dash */
	{"\xe2\x80\x9c", "\""}, /* opening quotation mark */
	{"\xe2\x80\x9d", "\""}, /* closing quotation mark */
};

/* Appends the plain form of what `at` begins with, and returns how many bytes that took. */
static size_t take_odd_bytes(struct buffer *text, const char *at, size_t left)
{
	for (size_t i = 0; i < ARRAY_LENGTH(lookalikes); i++) {
		size_t length = strlen(lookalikes[i].bytes);
		if (length <= left && memcmp(at, lookalikes[i].bytes, length) == 0) {
			buffer_append_text(text, lookalikes[i].plain);
			return length;
		}
	}
	buffer_append(text, *at ? at : "?", 1);
	return 1;
}

static void copy_plainly(struct buffer *text, const char *line, size_t length)
{
	buffer_truncate(text, 0);
	buffer_append_text(text, " ");
	for (size_t i = 0; i < length;) {
		size_t end = i;
		while (end < length && line[end] >= ' ' && line[end] <= '~')
			end++;
		buffer_append(text, line + i, end - i);
		i = end < length ? end + take_odd_bytes(text, line + end, length - end) : end;
	}
}

/* The first of some characters that is outside of quotes, or the end. */
static char *find_unquoted(char *text, const char *characters)
{
	for (bool quoted = false; *text && (quoted || !strchr(characters, *text)); text++)
		quoted ^= *text == '"';
	return text;
}

static char *trim(char *text, const char *characters)
{
	text += strspn(text, characters);

	size_t length = strlen(text);
	while (length > 0 && strchr(characters, text[length - 1]))
		length--;
	text[length] = '\0';
	return text;
}

static size_t count_words(const char *text)
{
	size_t count = 0;

	for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS), count++)
		text += strcspn(text, BLANKS);
	return count;
}

/* Whether the text reads `X,Y X,Y`, as on the command line. */
static bool is_two_points(const char *text)
{
	const char *gap = text + strcspn(text, BLANKS);
	const char *first = strchr(text, ',');
	const char *second = strchr(gap, ',');

	return count_words(text) == 2 && first && first + 1 < gap && second &&
	       strchr(first + 1, ',') == second && !strchr(second + 1, ',');
}

/* Whether each comma stands between two characters of a word, among four words or more. */
static bool commas_are_in_numbers(const char *text)
{
	for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
		if (comma == text || strchr(BLANKS, comma[-1]) || strchr(BLANKS, comma[1]))
			return false;
	return count_words(text) >= 4;
}

/* The characters that part this line's cells. NULL means runs of blanks. */
static const char *choose_separators(char *text)
{
	if (*find_unquoted(text, ";"))
		return ";";
	if (*find_unquoted(text, "|"))
		return "|";
	if (*find_unquoted(text, ",") == '\0' || commas_are_in_numbers(text))
		return NULL;
	if (!is_two_points(text))
		return ",";
	*strchr(text, ',') = ' ';
	*strchr(text, ',') = ' ';
	return NULL;
}

/* A spreadsheet writes these in place of a number, and its row must not pass for a comment. */
static bool is_spreadsheet_error(const char *text)
{
	size_t word = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
	size_t hashes = strspn(text, "#");

	return strncmp(text, "#N/A", 4) == 0 ||
	       (word > 2 && (text[1 + word] == '!' || text[1 + word] == '?')) ||
	       (hashes > 2 && (text[hashes] == ',' || text[hashes] == ';'));
}

/* The fence of a Markdown code block goes too. */
static void cut_comment(char *text)
{
	char *slashes = strstr(text, "//");

	if (slashes)
		*slashes = '\0';
	if (strncmp(text + strspn(text, BLANKS), "```", 3) == 0)
		*text = '\0';

	char *hash = find_unquoted(text, "#");
	if (*hash && !is_spreadsheet_error(hash))
		*hash = '\0';
}

static void split_cells(struct wall_row *row, char *text, bool by_tabs)
{
	const char *padding = by_tabs ? " " : BLANKS;
	char *at = trim(text, padding);
	const char *separators = by_tabs ? "\t" : choose_separators(at);

	row->count = 0;
	for (size_t index = 0; *at; index++) {
		char *end = find_unquoted(at, separators ? separators : BLANKS);
		char *next = *end ? end + 1 : end;
		*end = '\0';

		char *cell = trim(at, BLANKS "\"");
		if (index < WALL_ROW_CELLS_MAX)
			row->cells[index] = cell;
		if (*cell)
			row->count = index + 1;
		at = next + strspn(next, padding);
	}
}

bool wall_row_split(struct wall_row *row, const char *line, size_t length, bool by_tabs)
{
	copy_plainly(&row->text, line, length);
	if (row->text.failed)
		return false;
	cut_comment(row->text.data);
	split_cells(row, row->text.data, by_tabs);

	/* A spreadsheet that did not know the separator has put the whole row in one cell. */
	if (row->count == 1)
		split_cells(row, row->cells[0], false);
	return true;
}
