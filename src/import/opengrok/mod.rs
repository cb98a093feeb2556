//! Reads OpenGrok's pages as text or HTML, and the replies of its REST interface.

mod annotations;
mod framing;
mod lines_page;
mod results_page;

pub use lines_page::LinesPage;
pub use results_page::ResultsPage;
