/* A parallel port: tables of functions, bit-fields, casts, attributes and assembly. */
#include <spool.h>

#define REGISTER(base, offset) (*(volatile u32 *)((char *)(base) + (offset)))
#define CLEAR(status) STORE((status).word, 0)
#define BUMP_BY(amount) (strobes += (amount))

struct frame {
	u8 kind : 3, is_last : 1;
	u16 length;
	u8 payload[];
} __packed;

union status {
	u32 word;
	struct {
		u8 busy, paper, ink, spare;
	} parts;
};

typedef void (*handler_t)(int line, void *context);

static handler_t handlers[8];
static void *contexts[COUNT_OF(handlers)];
static unsigned long strobes __unused;
static const char *const faults[] = { [1] = "paper", [2] = "ink" };

static union status read_status(const struct printer *printer)
{
	union status status;
	u32 port = printer->port;

	__asm__ volatile("" : "=r"(status.word) : "0"(port));
	return status;
}

static int port_start(struct printer *printer)
{
	union status status = read_status(printer);

	if (status.parts.paper || status.parts.ink) {
		note("%s is out", faults[status.parts.paper ? 1 : 2]);
		CLEAR(status);
		return -1;
	}
	REGISTER(printer->socket, 4) = 1;
	return 0;
}

static long port_send(struct printer *printer, const u8 *data, size_t length)
{
	struct frame *frame = allocate(sizeof(struct frame) + length);
	u8 *to = frame->payload, checksum = 0;
	size_t left;

	frame->kind = 1;
	frame->is_last = length < 512;
	frame->length = (u16)length;
	for (left = length; left; left--) {
		checksum ^= *data;
		*to++ = *data++;
	}
	((u8 *)frame)[0] |= checksum & 0x80;
	*(u32 *)printer->socket = frame->length * sizeof *to;
	BUMP_BY(length);
	release(frame);
	return length;
}

static void port_stop(struct printer *printer __unused)
{
#if 0
	while (read_status(printer).parts.busy) {
#else
	for (int line = 0; line < 8; line++) {
#endif
		handlers[line] = NULL;
		contexts[line] = NULL;
	}
}

const struct printer_ops port_ops = {
	.start = port_start,
	.send = port_send,
	.stop = &port_stop,
};

handler_t port_hook(int line, void (*handler)(int line, void *context), void *context)
{
	handler_t previous = handlers[line];

	handlers[line] = handler;
	contexts[line] = context;
	return previous;
}

void port_interrupt(u32 pending)
{
	int line = 0;

	do {
		if (pending & 1 && handlers[line])
			(*handlers[line])(line, contexts[line]);
		line++;
	} while (pending >>= 1);
}

void port_attach(struct printer *printer, u32 port)
{
	struct printer blank = {
		.ops = &port_ops,
		.port = port,
		.totals = { .errors = 0 },
		.trays[0] = 250,
	};

	*printer = blank;
	printer->jobs.next = printer->jobs.previous = &printer->jobs;
	if (printer->ops->start(printer))
		printer->ops = NULL;
}
