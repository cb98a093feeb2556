/* The queue of jobs: macros that write their arguments, loops, and chains of members. */
#include <spool.h>

static DEFINE_CHAIN(finished);
static u32 next_id = 1, live_jobs;
extern int spool_is_paused;

static void fail_job(struct job *job, int reason);

static inline void link_before(struct link *added, struct link *head)
{
	added->next = head;
	added->previous = head->previous;
	head->previous->next = added;
	STORE(head->previous, added);
}

static inline void unlink_one(struct link *link)
{
	link->previous->next = link->next;
	link->next->previous = link->previous;
	link->next = link->previous = NULL;
}

struct job *job_create(const u8 *data, size_t length)
{
	struct job *job = allocate(sizeof(*job) + length);

	if (RARELY(!job))
		return NULL;
	*job = (struct job){ .id = next_id++, .state = JOB_NEW, .length = length };
	job->data = (u8 *)(job + 1);
	copy_bytes(job->data, data, length);
	RETRY(job)->count = 0;
	RETRY(job)->delay = 10;
	++live_jobs;
	return job;
}

int job_submit(struct printer *printer, struct job *job)
{
	unsigned long mask;
	int error = 0;

	lock_masked(&printer->lock, mask);
	if (LOAD(spool_is_paused)) {
		error = -1;
		goto out;
	}
	job->printer = printer;
	STORE(job->state, JOB_QUEUED);
	SET_FLAG(job->flags, 2);
	link_before(&job->link, &printer->jobs);
	printer->totals.jobs += 1;
out:
	unlock_and_restore(&printer->lock, mask);
	return error;
}

size_t bytes_waiting(struct printer *printer)
{
	struct job *job;
	size_t total = 0;

	chain_for_each(job, &printer->jobs, link)
		total += job->length - job->sent;
	return total;
}

void printer_pump(struct printer *printer, size_t budget)
{
	struct job *job;

	chain_for_each(job, &printer->jobs, link) {
		size_t chunk = SMALLER(budget, job->length - job->sent);
		long sent = printer->ops->send(printer, &job->data[job->sent], chunk);

		if (sent < 0) {
			fail_job(job, (int)sent);
			break;
		}
		job->sent += sent;
		job->printer->totals.bytes += (u64)sent;
		budget -= chunk;
		if (job->sent == job->length)
			job->state = JOB_DONE;
	}
}

static void __cold fail_job(struct job *job, int reason)
{
	COUNT_ERROR(job->printer);
	RETRY(job)->delay *= 2;
	if (RETRY(job)->count++ < 3)
		return;
	note("job %u failed: %d, job->state = %d", job->id, reason, job->state);
	unlink_one(&job->link);
	link_before(&job->link, &finished);
	live_jobs--;
}

void trays_sort(struct printer *printer)
{
	for (size_t i = 1; i < COUNT_OF(printer->trays); i++)
		for (size_t j = i; j && printer->trays[j - 1] > printer->trays[j]; --j)
			EXCHANGE(printer->trays[j - 1], printer->trays[j]);
}

struct job *first_job(struct printer *printer)
{
	struct link *first = LOAD(printer->jobs.next);

	return first == &printer->jobs ? NULL : OUTER(first, struct job, link);
}
