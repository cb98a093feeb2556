//! Reads OpenGrok's pages as text or HTML, and the replies of its REST interface.

mod annotations;
mod caps;
mod framing;
mod html;
mod lines_page;
mod markup;
mod rest;
mod results_page;

pub use html::HtmlPage;
pub use lines_page::LinesPage;
pub use rest::Rest;
pub use results_page::ResultsPage;
