//! What each format that is read by the line implements.

use super::error::ImportError;
use super::line::Line;
use super::sink::Sink;

/// Reads one format, a line at a time.
pub trait LineParser {
    /// Whether the line was understood. A parser that holds a line back says yes, and skips it
    /// later if it turns out to be no row.
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool;

    /// Whether it is to get blank lines too, and each line with its margin, as a patch needs them.
    fn takes_lines_verbatim(&self) -> bool {
        false
    }

    /// Whether its lines are messages, in which a no-break space is never meant.
    fn reads_messages(&self) -> bool {
        false
    }

    /// Fails once a parser that holds all its input holds too much.
    fn check_limits(&self) -> Result<(), ImportError> {
        Ok(())
    }

    fn finish(&mut self, _sink: &mut Sink) -> Result<(), ImportError> {
        Ok(())
    }

    #[inline]
    fn read(&mut self, line: &Line, sink: &mut Sink) {
        if !self.line(line, sink) {
            sink.skip(line);
        }
    }
}
