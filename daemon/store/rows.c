#include "daemon/store/rows.h"

#include "daemon/memory.h"

/* A row is its action and its table, then each cell: its type, and its number or size and bytes. */
void rows_append(struct buffer *rows, const struct row *row)
{
	buffer_append(rows, (char[]){(char)row->action, (char)row->table}, 2);
	for (size_t i = 0; i < COLUMNS_MAX; i++) {
		const struct cell *cell = &row->cells[i];

		buffer_append(rows, &(char){(char)cell->type}, 1);
		if (cell->type == CELL_INTEGER) {
			buffer_append(rows, &cell->integer, sizeof(cell->integer));
		} else if (cell->type != CELL_NULL) {
			buffer_append(rows, &cell->size, sizeof(cell->size));
			buffer_append(rows, cell->bytes, cell->size);
			buffer_append(rows, "", 1);
		}
	}
	if (rows->failed)
		memory_check(NULL);
}

bool rows_next(const struct buffer *rows, size_t *offset, struct row *row)
{
	if (*offset >= rows->length)
		return false;

	const char *next = rows->data + *offset;
	row->action = (enum row_action)(*next++);
	row->table = (enum table)(*next++);
	for (size_t i = 0; i < COLUMNS_MAX; i++) {
		struct cell *cell = &row->cells[i];

		*cell = (struct cell){(enum cell_type)(*next++), .bytes = ""};
		if (cell->type == CELL_INTEGER) {
			memcpy(&cell->integer, next, sizeof(cell->integer));
			next += sizeof(cell->integer);
		} else if (cell->type != CELL_NULL) {
			memcpy(&cell->size, next, sizeof(cell->size));
			cell->bytes = next + sizeof(cell->size);
			next = cell->bytes + cell->size + 1;
		}
	}
	*offset = (size_t)(next - rows->data);
	return true;
}
