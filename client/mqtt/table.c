#include "client/mqtt/table.h"

#include <cjson/cJSON.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "client/mqtt/settings.h"
#include "common/text.h"

/* The game is last, since only it can have letters that are not one column wide. */
enum column {
	NAME,
	STATE,
	VISIBLE,
	STORAGE,
	CREDIT,
	TAKINGS,
	VISITS,
	GAME,
	COLUMN_COUNT
};

struct cabinet {
	char cells[COLUMN_COUNT][LIMIT_NAME_BYTES + 1]; /* the name is first, and so the key */
};

struct page {
	FILE *file;
	int widths[COLUMN_COUNT];
	size_t troubled_count;
};

static const struct cabinet headings = {
	{"CABINET", "STATE", "VISIBLE", "STORAGE", "CREDIT", "TAKINGS", "VISITS", "GAME"}};

static void set_cell(struct cabinet *cabinet, enum column column, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

static void set_cell(struct cabinet *cabinet, enum column column, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	text_format_printable(cabinet->cells[column], sizeof(cabinet->cells[column]), format,
			      arguments);
	va_end(arguments);
}

static const char *text_of(const cJSON *json, const char *key)
{
	const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(json, key));

	return text && *text ? text : "-";
}

static void take_status(struct cabinet *cabinet, const cJSON *status)
{
	if (cJSON_IsTrue(cJSON_GetObjectItem(status, "visible")))
		set_cell(cabinet, VISIBLE, "yes");
	else
		set_cell(cabinet, VISIBLE, "no:%s", text_of(status, "reason"));
	set_cell(cabinet, STORAGE, "%s", text_of(status, "storage"));
}

/* What is missing or no number is NaN, which fails each comparison. */
static void take_summary(struct cabinet *cabinet, const cJSON *summary)
{
	double credit = cJSON_GetNumberValue(cJSON_GetObjectItem(summary, "credit"));
	double visits = cJSON_GetNumberValue(cJSON_GetObjectItem(summary, "visits"));

	if (credit >= 0 && credit < INT_MAX)
		set_cell(cabinet, CREDIT, "%d:%02d", (int)credit / 60, (int)credit % 60);
	if (visits >= 0 && visits < INT_MAX)
		set_cell(cabinet, VISITS, "%d", (int)visits);
	set_cell(cabinet, TAKINGS, "%s", text_of(summary, "takings"));
	set_cell(cabinet, GAME, "%s", text_of(summary, "game"));
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(a, b);
}

static struct cabinet *find_or_add(struct table *table, const char *name, size_t length)
{
	struct cabinet *cabinet = malloc(sizeof(*cabinet));

	if (!cabinet)
		abort();
	*cabinet = (struct cabinet){{"", "offline", "-", "-", "-", "-", "-", "-"}};
	memcpy(cabinet->cells[NAME], name, length);

	struct cabinet **found = tsearch(cabinet, &table->cabinets, by_name);
	if (!found)
		abort();
	if (*found == cabinet)
		table->count++;
	else
		free(cabinet);
	return *found;
}

void table_take(struct table *table, const char *topic, const char *text)
{
	if (strncmp(topic, "ooze/", strlen("ooze/")) != 0 || !*text)
		return;

	const char *name = topic + strlen("ooze/");
	size_t length = strspn(name, CABINET_NAME_LETTERS);
	const char *leaf = name + length;
	if (length == 0 || length > LIMIT_NAME_BYTES || *leaf != '/')
		return;

	struct cabinet *cabinet = find_or_add(table, name, length);
	cJSON *json = cJSON_Parse(text);
	if (strcmp(leaf, "/availability") == 0)
		set_cell(cabinet, STATE, "%s", strcmp(text, "online") == 0 ? "online" : "offline");
	else if (strcmp(leaf, "/status") == 0)
		take_status(cabinet, json);
	else if (strcmp(leaf, "/summary") == 0)
		take_summary(cabinet, json);
	cJSON_Delete(json);
}

static void widen(struct page *page, const struct cabinet *cabinet)
{
	for (size_t i = 0; i < GAME; i++)
		page->widths[i] = MAX(page->widths[i], (int)strlen(cabinet->cells[i]));
}

static void print_row(const struct page *page, char mark, const struct cabinet *cabinet)
{
	fprintf(page->file, "%c ", mark);
	for (size_t i = 0; i < GAME; i++)
		fprintf(page->file, i < CREDIT ? "%-*s  " : "%*s  ", page->widths[i],
			cabinet->cells[i]);
	fprintf(page->file, "%s\n", cabinet->cells[GAME]);
}

static void measure_cabinet(const void *node, VISIT visit, void *page)
{
	widen(page, *(const struct cabinet *const *)node);
}

static void print_cabinet(const void *node, VISIT visit, void *data)
{
	const struct cabinet *cabinet = *(const struct cabinet *const *)node;
	struct page *page = data;

	if (visit != postorder && visit != leaf)
		return;

	bool is_well = strcmp(cabinet->cells[STATE], "online") == 0 &&
		       strcmp(cabinet->cells[VISIBLE], "yes") == 0 &&
		       strcmp(cabinet->cells[STORAGE], "ok") == 0;
	page->troubled_count += !is_well;
	print_row(page, is_well ? ' ' : '!', cabinet);
}

size_t table_print(const struct table *table, FILE *file)
{
	struct page page = {.file = file};

	widen(&page, &headings);
	twalk_r(table->cabinets, measure_cabinet, &page);
	print_row(&page, ' ', &headings);
	twalk_r(table->cabinets, print_cabinet, &page);
	return page.troubled_count;
}

void table_finish(struct table *table)
{
	tdestroy(table->cabinets, free);
}
