//! The grammar that the filter and the search share, and the filter itself.

mod grammar;

pub use grammar::{Dialect, Expr, Field, QueryError, Term, Value, parse};
