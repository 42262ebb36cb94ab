/* What the parts of the generator share. Private to core/vectorise/generate. */
#ifndef HEX_VECTORISE_WRITER_H
#define HEX_VECTORISE_WRITER_H

#include "tick/kernel.h"
#include "vectorise/generate/generate.h"

/* One byte of a function of a block. */
typedef struct hex_tabled {
    hex_graph_node *function;
    int byte;
} hex_tabled;

typedef struct hex_code_writer {
    FILE *file;
    hex_graph *graph;
    HEX_ARRAY(hex_tabled) tables; /* the first have padded planes */
} hex_code_writer;

/* A C expression. */
typedef struct hex_code {
    char text[768];
} hex_code;

hex_code hex_code_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* schedule.c. Finds which nodes are used and how widely, which regions are worth skipping, and where each node goes. */
void hex_schedule(hex_code_writer *writer);
/* The bits in each lane of a varying node. */
int hex_stored_width(const hex_graph_node *node);
/* Those at which an operation is done. */
int hex_working_width(const hex_graph_node *node);
bool hex_is_done_by_lane(const hex_graph_node *node);
bool hex_is_stored_read(const hex_graph_node *node);

/* scalars.c */
hex_code hex_scalar(const hex_graph_node *node);
/* The value of an operation on these operands. hex_write_entries must come first. */
hex_code hex_scalar_operation(const hex_graph_node *node, const hex_code *operands);
void hex_write_entries(const hex_code_writer *writer, const hex_graph_node *node);
void hex_write_scalar(const hex_code_writer *writer, const hex_graph_node *node);

/* vectors.c */
/* One vector of any node at any width. */
hex_code hex_vector(hex_graph_node *node, int width, int part);
/* Sets a node's vectors. They are declared here unless the schedule has done that. */
void hex_write_vector(const hex_code_writer *writer, const hex_graph_node *node);

#endif
