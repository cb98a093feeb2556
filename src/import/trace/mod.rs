//! Reads stack traces: those of the kernel and syzbot, of gdb and lldb, and of the sanitizers and Valgrind.
//!
//! A row is a frame, with its function for a scope. The lines above a stack give it its title.

mod frame;
mod reader;

pub use reader::Trace;
