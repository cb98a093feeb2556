//! Stack traces.

use crate::check::read;
use crate::described::check_rows;

fn stacks(input: &str) -> Vec<String> {
    let rows = read(input).rows;
    rows.ids()
        .map(|row| rows.report(row).unwrap().stack.unwrap().into_owned())
        .collect()
}

pub const SYZBOT: &str = "\
==================================================================
BUG: KASAN: slab-use-after-free in drain+0x1/0x9 net/a.c:9
Read of size 8 at addr ffff88801d2a4010 by task syz/5066

CPU: 1 PID: 5066 Comm: syz Not tainted 6.1.0 #0
RIP: 0010:peek net/a.h:3 [inline]
RIP: 0010:drain.isra.0+0x1/0x9 net/a.c:9
RAX: 0000000000000000 RBX: ffff88801d2a4000 RCX: 0000000000000000
Call Trace:
 <TASK>
 __x64_sys_read+0x8d/0xb0 fs/read.c:12
 entry_SYSCALL_64_after_hwframe+0x63/0xcd
RIP: 0033:0x7f5f1f67cda9
 </TASK>

Allocated by task 5066:
 fill+0x2/0x8 net/a.c:20

The buggy address belongs to the object at ffff88801d2a4000
---[ end trace 0000000000000000 ]---
RIP: 0010:drain.isra.0+0x1/0x9 net/a.c:9
";

#[test]
fn a_report_is_its_stacks_in_order() {
    check_rows(
        SYZBOT,
        &[
            "net/a.h:3 peek() #inline",
            "net/a.c:9 drain()",
            "fs/read.c:12 __x64_sys_read()",
            "- entry_SYSCALL_64_after_hwframe()",
            "net/a.c:20 fill()",
            "?19",
        ],
    );
    let stacks = stacks(SYZBOT);
    assert!(
        stacks[..4]
            .iter()
            .all(|it| it.starts_with("BUG: KASAN") && it.contains(" · Read of size 8"))
    );
    assert_eq!(stacks[4], "Allocated by task 5066");
}

#[test]
fn every_kernel_spells_frames_its_own_way() {
    for (frame, expected) in [
        (
            "[   12.500000][ T1234]  drain+0x1/0x9 [plant 0123abcd]",
            "- drain()",
        ),
        (
            "Jan  4 14:05:48 host kernel: [12.5]  ? drain.cold+0x1/0x9",
            "- drain() #unsure",
        ),
        (
            "<4>[   12.5] [<ffffffff81234567>] drain+0x1/0x9",
            "- drain()",
        ),
        ("[   12.5] pc : drain+0x1/0x9 [plant]", "- drain()"),
        (
            "[<c0123456>] (drain) from [<c0123460>] (fill+0x18/0x1c)",
            "- drain()",
        ),
        (" drain from fill+0x18/0x1c", "- drain()"),
        (
            "[c000000012345678] [c000000000123456] drain+0x1/0x9 (unreliable)",
            "- drain() #unsure",
        ),
        (
            "[   12.5] drain (net/a.h:3 net/a.c:9 (discriminator 1)) plant",
            "net/a.c:9 drain()",
        ),
    ] {
        check_rows(&format!("Call trace:\n{frame}\n"), &[expected]);
    }
}

#[test]
fn sanitizers_and_debuggers_number_their_frames() {
    for (frame, expected) in [
        (
            "#1 0x4f5a in drain /p/my src/a.c:9:6",
            "/p/my src/a.c:9:6 drain()",
        ),
        (
            "#1 0x4f5a in net::Ring<int, 4>::put(char const*, int) const a.cc:9",
            "a.cc:9 net::Ring<int, 4>::put()",
        ),
        (
            "#1 0x4f5a in void (anonymous namespace)::run<int>(int) /p/a.cc:9:6",
            "/p/a.cc:9:6 run<int>()",
        ),
        (
            "#1 0x4f5a in operator new(unsigned long) (/p/a.out+0x4f5a) (BuildId: 12ab)",
            "- operator new()",
        ),
        ("#1 0x7f5a  (/lib/libc.so.6+0x29d8f)", "-"),
        ("#1 drain /p/a.c:9:6 (a.out+0x4f5a)", "/p/a.c:9:6 drain()"),
        (
            "#1  drain (name=0x55 \"a at b.c:3\", n=1) at a.c:9",
            "a.c:9 drain()",
        ),
        (
            "#1  0x00007f in drain (\n    n=1,\n    m=2) at a.c:9",
            "a.c:9 drain()",
        ),
        ("#1  drain (\n    n=1) at a.c:9", "a.c:9 drain()"),
        ("#1  0x00007f in raise () from /lib/libc.so.6", "- raise()"),
        ("#1  0x00007f in ?? ()", "-"),
        ("#1  <signal handler called>", "-"),
        (
            "frame #1: 0x0001 a.out`drain(n=1) at a.c:9:6",
            "a.c:9:6 drain()",
        ),
        ("==12==    by 0x4C2: drain (a.c:9)", "a.c:9 drain()"),
    ] {
        check_rows(
            &format!("#0  0x01 in top () at t.c:1\n{frame}\n"),
            &["t.c:1 top()", expected],
        );
    }
}

#[test]
fn stacks_with_one_title_stay_apart() {
    let asan = "==7==ERROR: AddressSanitizer: heap-use-after-free\n    #0 0x1 in f a.c:1\n\
        freed by thread T0 here:\n    \
        #0 0x2 in g a.c:2\n    #1 0x3 in h a.c:3\n\n    #0 0x4 in i a.c:4\n\n    #0 0x4 in i a.c:4\n";
    assert_eq!(
        stacks(asan),
        [
            "ERROR: AddressSanitizer: heap-use-after-free",
            "freed by thread T0 here",
            "freed by thread T0 here",
            "Stack",
            "Stack (2)"
        ]
    );
}
