//! Keeps every measurement, and prints medians as Markdown tables.

/// Samples by row and column, in the order that they were first taken.
#[derive(Default)]
pub struct Figures(Vec<(String, String, Vec<f64>)>);

impl Figures {
    pub fn add(&mut self, row: &str, column: &str, value: f64) {
        match (self.0.iter_mut()).find(|cell| cell.0 == row && cell.1 == column) {
            Some(cell) => cell.2.push(value),
            None => self.0.push((row.into(), column.into(), vec![value])),
        }
    }

    pub fn median(&self, row: &str, column: &str) -> Option<f64> {
        let cell = (self.0.iter()).find(|cell| cell.0 == row && cell.1 == column)?;
        Some(quantile(&cell.2, 0.5))
    }

    /// The medians of every row that has one of `columns`. A row that starts with "Memory" is in bytes.
    pub fn print(&self, title: &str, columns: &[&str], ratios: &[Ratio]) {
        let mut head = vec![title];
        head.extend(columns);
        head.extend(ratios.iter().map(|ratio| ratio.title));
        print_head(&head);
        let mut rows = Vec::new();
        for (row, column, _) in &self.0 {
            if columns.contains(&column.as_str()) && !rows.contains(&row) {
                rows.push(row);
            }
        }
        for row in rows {
            let median = |column| self.median(row, column);
            let unit = if row.starts_with("Memory") {
                megabytes
            } else {
                time
            };
            let mut cells = vec![row.clone()];
            cells.extend(
                (columns.iter()).map(|column| median(column).map(unit).unwrap_or_default()),
            );
            cells.extend(ratios.iter().map(|ratio| {
                let medians = median(ratio.of).zip(median(ratio.to));
                medians
                    .map(|(of, to)| judged(of / to, ratio.limit))
                    .unwrap_or_default()
            }));
            print_row(&cells);
        }
    }
}

pub struct Ratio<'a> {
    pub title: &'a str,
    pub of: &'a str,
    pub to: &'a str,
    pub limit: f64,
}

pub fn print_head(titles: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        titles.join(" | "),
        "---|".repeat(titles.len())
    );
}

pub fn print_row(cells: &[String]) {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    println!("| {} |", cells.join(" | "));
}

/// Interpolates between ranks: 0.5 is the median and 1 the largest.
pub fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut samples = samples.to_vec();
    samples.sort_by(f64::total_cmp);
    let rank = (samples.len() - 1) as f64 * share;
    let [low, high] = [rank.floor(), rank.ceil()].map(|rank| samples[rank as usize]);
    low + (high - low) * rank.fract()
}

pub fn judged(ratio: f64, limit: f64) -> String {
    match ratio > limit {
        true => format!("**{ratio:.1}×, missed**"),
        false => format!("{ratio:.1}×"),
    }
}

pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..10.0 => format!("{milliseconds:.1} ms"),
        ..1000.0 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1000.0),
    }
}

pub fn megabytes(bytes: f64) -> String {
    format!("{:.0} MB", bytes / 1e6)
}

/// The names of a small input and of one ten times as large, which head a table's columns.
pub struct Sizes(pub [&'static str; 2]);

impl Sizes {
    pub fn page(&self, size: usize) -> String {
        format!("Page, {}", self.0[size])
    }

    pub fn command_line(&self, size: usize) -> String {
        format!("Command line, {}", self.0[size])
    }

    pub fn print(&self, title: &str, figures: &Figures) {
        let columns = [
            self.page(0),
            self.page(1),
            self.command_line(0),
            self.command_line(1),
        ];
        let columns = columns.each_ref().map(String::as_str);
        let growth = |title, small: usize| Ratio {
            title,
            of: columns[small + 1],
            to: columns[small],
            limit: 12.0,
        };
        figures.print(
            title,
            &columns,
            &[
                growth("Page's growth", 0),
                growth("Command line's growth", 2),
            ],
        );
    }
}
