/* Jobs, and the printers that they wait for. */
#ifndef SPOOL_H
#define SPOOL_H

#include <base.h>

enum job_state { JOB_NEW, JOB_QUEUED, JOB_PRINTING, JOB_DONE };

struct job {
	struct link link;
	enum job_state state;
	u32 id, flags;
	size_t length, sent;
	u8 *data;
	struct printer *printer;
	char scratch[32];
};

struct printer_ops {
	int (*start)(struct printer *printer);
	long (*send)(struct printer *printer, const u8 *data, size_t length);
	void (*stop)(struct printer *printer);
};

struct printer {
	const struct printer_ops *ops;
	struct lock lock;
	struct link jobs;
	struct {
		u64 jobs, bytes, errors;
	} totals;
	union {
		u32 port;
		void *socket;
	};
	u16 trays[4];
};

struct retry {
	int count;
	u32 delay;
};

#define RETRY(job) ((struct retry *)&(job)->scratch[0])
#define COUNT_ERROR(printer) ((printer)->totals.errors++)

#endif
