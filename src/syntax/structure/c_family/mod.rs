//! The rules for declarations that start with a type: those of C, C++, Java and C#.

mod declarations;
mod functions;
mod head;
mod lambdas;
mod nested;
mod parameters;
mod records;
mod special_members;
mod statements;

pub use statements::read_statements;
