/*
 * `report`: the books as one page of HTML, with no script and nothing to fetch. Every sum in it is
 * the daemon's own, from one total each of the takings, the games and the visits.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "client/ctl/command.h"
#include "client/ctl/file.h"

enum {
	OPEN_ROWS = 14,  /* a longer table is folded, so that the report prints on a page or two */
	WIDEST_GAP = 31, /* in days: a row from a wrong clock must not squeeze the chart */
	FEWEST_COLUMNS = 7
};

static const char heading[] =
	"<!doctype html><html lang=en><meta charset=utf-8>"
	"<meta name=viewport content='width=device-width,initial-scale=1'>"
	"<link rel=icon href=data:,><style>"
	"body{font:15px/1.4 system-ui,sans-serif;color:#1c2630;max-width:62em;margin:auto;"
	"padding:1em;print-color-adjust:exact;-webkit-print-color-adjust:exact}"
	"h1{margin:0}h2{font-size:1.1em;margin:0 0 .5em}"
	"p,dt,summary,thead,figcaption{color:#55626e;font-size:.87em}p{margin:.3em 0}"
	"dl{display:grid;grid-template-columns:repeat(auto-fill,minmax(max(8.5em,22%),1fr));gap:."
	"5em}"
	"dl div{background:#eef4f4;border-radius:6px;padding:.5em .7em}"
	"dd{margin:0;font-size:1.25em;font-weight:600;overflow-wrap:anywhere}"
	"main{columns:22em 2;gap:2.5em}section{break-inside:avoid;padding:.8em 0}"
	"figure{margin:0 0 .6em}figcaption{display:flex;justify-content:space-between}"
	"svg{display:block;width:100%;height:8em;fill:#12807c;border:solid "
	"#d5dde2;border-width:1px 0}"
	"table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}"
	"td,th{text-align:right;padding:.15em 0 .15em .7em;font-weight:400;white-space:nowrap}"
	"th:first-child{text-align:left;padding-left:0;white-space:normal;overflow-wrap:anywhere}"
	"tr{border-bottom:1px solid #e6ebee}td:has(i){width:25%}"
	"i{display:block;height:.8em;background:#12807c}summary{padding:.6em 0;cursor:pointer}"
	".week{table-layout:fixed}.week th{text-align:left;padding:0;font-size:.8em}"
	".week td{padding:0;height:1.2em;border:1px solid #fff}.week col{width:2.3em}.week "
	"tr{border:0}"
	"@page{margin:14mm}@media "
	"print{body{font-size:9pt;padding:0}details:not([open]){display:none}}"
	"</style>";

struct report {
	struct context *context;
	const struct arguments *arguments;
	const struct ooze_message *reply; /* the latest total */
	const char *measure;              /* the key of what the charts show of it */
	char currency[8];
	struct buffer tiles;
	struct buffer page;
};

static void append_escaped(struct buffer *page, const char *text)
{
	for (; *text; text++)
		if (strchr("<>&'\"", *text))
			buffer_printf(page, "&#%d;", *text);
		else
			buffer_append(page, text, 1);
}

static void append_time(struct buffer *page, double seconds)
{
	long long whole = llround(fabs(seconds));

	buffer_printf(page, "%s%lld:%02lld:%02lld", seconds <= -0.5 ? "-" : "", whole / 3600,
		      whole / 60 % 60, whole % 60);
}

static void append_figure(struct buffer *page, const struct ooze_fields *fields, const char *key)
{
	if (strcmp(key, "seconds") == 0)
		append_time(page, ooze_fields_number(fields, key, 0));
	else
		append_escaped(page, fields_text(fields, key));
}

static void add_tile(struct report *report, const char *title, const char *key)
{
	buffer_printf(&report->tiles, "<div><dt>%s<dd>", title);
	append_figure(&report->tiles, ooze_message_fields(report->reply), key);
	buffer_printf(&report->tiles, " %s</div>",
		      strcmp(key, "value") == 0 ? report->currency : "");
}

/* The lines of one grouping, which stand together in the reply. */
struct lines {
	const struct ooze_fields **items;
	size_t count;
	const char *key;
	const struct ooze_fields *highest;
};

static double measure_of(const struct report *report, const struct ooze_fields *item)
{
	return fmax(ooze_fields_number(item, report->measure, 0), 0);
}

static double share_of(const struct report *report, const struct lines *lines, size_t index)
{
	return measure_of(report, lines->items[index]) /
	       fmax(measure_of(report, lines->highest), 1e-9);
}

static struct lines lines_by(struct report *report, const char *key)
{
	size_t count = ooze_message_item_count(report->reply);
	struct lines lines = {(const struct ooze_fields **)calloc(count + 1, sizeof(void *)),
			      .key = key};

	report->page.failed |= !lines.items;
	for (size_t i = 0; lines.items && i < count; i++) {
		const struct ooze_fields *item = ooze_message_item(report->reply, i);

		if (!ooze_fields_text(item, key))
			continue;
		lines.items[lines.count++] = item;
		if (!lines.highest || measure_of(report, item) > measure_of(report, lines.highest))
			lines.highest = item;
	}
	return lines;
}

static void append_name(struct buffer *page, const struct lines *lines, size_t index)
{
	const char *name = fields_text(lines->items[index], lines->key);
	long seconds = strtol(name, NULL, 10);

	if (strcmp(lines->key, "length") != 0)
		append_escaped(page, *name ? name : "(no name)");
	else if (seconds < 60)
		buffer_append_text(page, seconds ? "From 30 s" : "Under 30 s");
	else
		buffer_printf(page, "From %ld min", seconds / 60);
}

/* `titles` has the headings' cells. A table of takings also has their value. */
static void add_rows(struct report *report, const struct lines *lines, size_t first, size_t end,
		     const char *titles)
{
	struct buffer *page = &report->page;

	buffer_printf(page, "<table><thead><tr>%s<td></thead>", titles);
	for (size_t i = first; i < end; i++) {
		const struct ooze_fields *item = lines->items[i];

		buffer_append_text(page, "\n<tr><th>");
		append_name(page, lines, i);
		buffer_append_text(page, "<td>");
		append_figure(page, item, "count");
		buffer_append_text(page, "<td>");
		append_figure(page, item, ooze_fields_text(item, "value") ? "value" : "seconds");
		buffer_printf(page, "<td><i style=width:%ld%%></i>",
			      lround(100 * share_of(report, lines, i)));
	}
	buffer_append_text(page, "</table>");
}

/* The rows from `open` on are folded under `summary`. Finishes the lines. */
static void add_table(struct report *report, struct lines lines, size_t open, const char *summary,
		      const char *titles)
{
	open = open < lines.count ? open : lines.count;
	if (open > 0)
		add_rows(report, &lines, 0, open, titles);
	if (open < lines.count) {
		buffer_printf(&report->page, "<details><summary>%s</summary>", summary);
		add_rows(report, &lines, open, lines.count, titles);
		buffer_append_text(&report->page, "</details>");
	}
	free((void *)lines.items);
}

static long day_number(const struct ooze_fields *item)
{
	struct tm date = {0};

	strptime(fields_text(item, "day"), "%Y-%m-%d", &date);
	return (long)(timegm(&date) / 86400);
}

/* A column for each day. Fewer days than a week would be huge blocks, and their table has bars. */
static void add_columns(struct report *report, const struct lines *days, const char *title)
{
	struct buffer *page = &report->page;
	struct buffer path = {0};
	long x = 0;

	for (size_t i = 0; i < days->count; i++) {
		long gap = i ? day_number(days->items[i]) - day_number(days->items[i - 1]) : 0;

		x += gap < WIDEST_GAP ? gap : WIDEST_GAP;
		buffer_printf(&path, "M%ld.1 1000v-%ldh.8V1000z", x,
			      lround(1000 * share_of(report, days, i)));
	}
	if (x + 1 >= FEWEST_COLUMNS) {
		buffer_append_text(page, "<figure><figcaption>Best day: ");
		append_figure(page, days->highest, report->measure);
		buffer_append_text(page, ", on ");
		append_figure(page, days->highest, "day");
		buffer_printf(page,
			      "</figcaption><svg role=img aria-label='%s' preserveAspectRatio=none "
			      "viewBox='0 0 %ld 1000'><path d='%s'/></svg><figcaption><span>",
			      title, x + 1, path.length ? path.data : "");
		append_figure(page, days->items[0], "day");
		buffer_append_text(page, "</span>");
		append_figure(page, days->items[days->count - 1], "day");
		buffer_append_text(page, "</figcaption></figure>");
	}
	buffer_finish(&path);
}

/* The chart, and under it the months, or the days themselves if they are few. */
static void add_days(struct report *report, const char *title, const char *titles)
{
	struct lines days = lines_by(report, "day");

	buffer_printf(&report->page, "\n<section><h2>%s</h2>", title);
	add_columns(report, &days, title);
	if (days.count > OPEN_ROWS)
		add_table(report, lines_by(report, "month"), SIZE_MAX, NULL, titles);
	add_table(report, days, days.count > OPEN_ROWS ? 0 : OPEN_ROWS, "Each day", titles);
	buffer_append_text(&report->page, "</section>");
}

static void add_week(struct report *report, const char *titles)
{
	static const char weekdays[][4] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
	struct buffer *page = &report->page;
	struct lines hours = lines_by(report, "week-hour");
	size_t next = 0;

	buffer_append_text(
		page,
		"\n<section><h2>Takings by hour of the week</h2><figure><figcaption>Best hour: ");
	append_figure(page, hours.highest, report->measure);
	buffer_append_text(page, ", from ");
	append_figure(page, hours.highest, "week-hour");
	buffer_append_text(
		page, ":00. Darker is more.</figcaption><table class=week><col><thead><tr><th>");
	for (int hour = 0; hour < 24; hour += 3)
		buffer_printf(page, "<th colspan=3>%02d", hour);
	buffer_append_text(page, "</thead>");
	for (int cell = 0; cell < 7 * 24; cell++) {
		char name[16];

		snprintf(name, sizeof(name), "%s-%02d", weekdays[cell / 24], cell % 24);
		bool has = next < hours.count &&
			   strcmp(fields_text(hours.items[next], "week-hour"), name) == 0;
		if (cell % 24 == 0)
			buffer_printf(page, "\n<tr><th>%s", weekdays[cell / 24]);
		buffer_printf(page, "<td style=background:#12807c%02lx>",
			      has ? 40 + lround(215 * share_of(report, &hours, next++)) : 12);
	}
	buffer_append_text(page, "</table></figure>");
	add_table(report, lines_by(report, "weekday"), SIZE_MAX, NULL, titles);
	add_table(report, hours, hours.count > OPEN_ROWS ? 0 : OPEN_ROWS, "Each hour", titles);
	buffer_append_text(page, "</section>");
}

/* A cabinet whose coins have no value is charted by their number. */
static void add_takings(struct report *report)
{
	static const char titles[] = "<th>When<th>Count<th>Value";

	report->measure = ooze_fields_number(ooze_message_fields(report->reply), "value", 0) > 0
				  ? "value"
				  : "count";
	add_tile(report, "Takings", "value");
	add_tile(report, "Payments", "paid");
	add_tile(report, "Free additions", "unpaid");
	add_tile(report, "Time added", "seconds");
	add_days(report, "Takings by day", titles);
	add_week(report, titles);
}

static int longest_first(const void *a, const void *b)
{
	double one = ooze_fields_number(*(const struct ooze_fields *const *)a, "seconds", 0);
	double other = ooze_fields_number(*(const struct ooze_fields *const *)b, "seconds", 0);

	return (one < other) - (one > other);
}

static void add_games(struct report *report)
{
	report->measure = "seconds";

	struct lines games = lines_by(report, "tag");
	add_tile(report, "Games played", "count");
	add_tile(report, "Time played", "seconds");
	if (games.count > 0)
		qsort((void *)games.items, games.count, sizeof(void *), longest_first);
	buffer_append_text(&report->page, "\n<section><h2>Time by game</h2>");
	add_table(report, games, OPEN_ROWS, "The other games", "<th>Game<th>Plays<th>Time");
	buffer_append_text(&report->page, "</section>");
}

static void add_visits(struct report *report)
{
	report->measure = "count";
	add_tile(report, "Visits", "count");
	add_tile(report, "Time of visits", "seconds");
	add_days(report, "Visits by day", "<th>When<th>Visits<th>Time");
	buffer_append_text(&report->page, "\n<section><h2>Visits by length</h2>");
	add_table(report, lines_by(report, "length"), SIZE_MAX, NULL,
		  "<th>Length<th>Visits<th>Time");
	buffer_append_text(&report->page, "</section>");
}

static int add_parts(struct report *report)
{
	static const struct {
		const char *request;
		void (*add)(struct report *report);
		const char *name;
	} parts[] = {
		{"takings total by=day,month,weekday,week-hour", add_takings, "takings"},
		{"usage total kind=run by=tag", add_games, "games"},
		{"usage total kind=visit by=day,month,length", add_visits, "visits"},
	};
	struct ooze_option options[OPTIONS_MAX + 1];
	struct ooze *ooze = report->context->ooze;

	arguments_for_library(report->arguments, options);

	int error = ooze_request(ooze, "books get", NULL);
	if (!error)
		snprintf(report->currency, sizeof(report->currency), "%s",
			 fields_text(reply_fields(ooze), "currency"));
	for (size_t i = 0; !error && i < sizeof(parts) / sizeof(*parts); i++) {
		error = ooze_request(ooze, parts[i].request, options);
		report->reply = ooze_reply(ooze);
		if (!error && ooze_message_item_count(report->reply) > 0)
			parts[i].add(report);
		else
			buffer_printf(&report->page,
				      "<section><p>No %s were recorded in this period.</section>",
				      parts[i].name);
	}
	return error ? context_fail(report->context, error) : STATUS_DONE;
}

static void append_title(struct buffer *file, const struct arguments *arguments)
{
	const char *since = arguments_text(arguments, "since");
	const char *until = arguments_text(arguments, "until");
	char host[256] = "";
	char now[32];
	struct tm local;

	gethostname(host, sizeof(host) - 1);
	strftime(now, sizeof(now), "%Y-%m-%d %H:%M", localtime_r(&(time_t){time(NULL)}, &local));
	buffer_append_text(file, "<title>Report for ");
	append_escaped(file, host);
	buffer_append_text(file, "</title>\n<h1>Report for ");
	append_escaped(file, host);
	buffer_append_text(file, "</h1><p>From ");
	append_escaped(file, since ? since : "the first record");
	buffer_append_text(file, " until ");
	append_escaped(file, until ? until : "now");
	buffer_printf(file, ". Written on %s. Times are hours:minutes:seconds.</p>\n", now);
}

int command_report(struct context *context, const struct arguments *arguments)
{
	struct report report = {.context = context, .arguments = arguments};
	struct buffer file = {0};

	int status = context_connect(context);
	if (status == STATUS_DONE)
		status = add_parts(&report);
	if (status == STATUS_DONE) {
		buffer_append_text(&file, heading);
		append_title(&file, arguments);
		buffer_printf(&file, "<dl>%s</dl><main>%s</main></html>\n",
			      report.tiles.length ? report.tiles.data : "",
			      report.page.length ? report.page.data : "");
		file.failed |= report.tiles.failed || report.page.failed;
		status = file_write(arguments->operands[0], &file);
	}
	buffer_finish(&report.tiles);
	buffer_finish(&report.page);
	return status;
}
