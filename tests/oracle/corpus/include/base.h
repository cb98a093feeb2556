/* Types, lists and locks for a small print spooler, in the idioms of systems code. */
#ifndef BASE_H
#define BASE_H

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef unsigned long size_t;

#define NULL ((void *)0)
#define __packed __attribute__((packed))
#define __cold __attribute__((cold))
#define __unused __attribute__((unused))
#define __formats(text, first) __attribute__((format(printf, text, first)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define OUTER(pointer, type, field) ((type *)((char *)(pointer) - __builtin_offsetof(type, field)))
#define STORE(place, value) do { *(volatile typeof(place) *)&(place) = (value); } while (0)
#define LOAD(place) (*(const volatile typeof(place) *)&(place))
#define EXCHANGE(one, other) do { typeof(one) held_ = (one); (one) = (other); (other) = held_; } while (0)
#define SMALLER(one, other) ({ typeof(one) a_ = (one); typeof(other) b_ = (other); a_ < b_ ? a_ : b_; })
#define SET_FLAG(word, flag) ((word) |= 1u << (flag))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

struct link {
	struct link *next, *previous;
};

#define DEFINE_CHAIN(name) struct link name = { &(name), &(name) }
#define chain_for_each(item, head, field) \
	for (item = OUTER((head)->next, typeof(*item), field); &item->field != (head); \
	     item = OUTER(item->field.next, typeof(*item), field))

struct lock {
	int depth;
};

unsigned long lock_and_mask(struct lock *lock);
void unlock_and_restore(struct lock *lock, unsigned long mask);
#define lock_masked(lock, mask) do { mask = lock_and_mask(lock); } while (0)

void *allocate(size_t bytes);
void release(void *memory);
void copy_bytes(void *to, const void *from, size_t bytes);
__formats(1, 2) void note(const char *format, ...);

#endif
