//! What a caller can choose.

use crate::measure::Unit;

/// How the items of a shortened list are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Rows under one header, where that shows more.
    Auto,
    /// Every item keeps its own keys.
    Objects,
}

/// The settings of a call.
#[derive(Clone)]
pub struct Options {
    pub budget: usize,
    pub unit: Unit,
    pub layout: Layout,
    /// The share of the budget for items related to the query, in thousandths.
    pub related_share: u16,
    /// Dotted field paths with `*`, to show first.
    pub keep: Vec<String>,
    /// Dotted field paths with `*`, to leave out.
    pub drop: Vec<String>,
    /// The host's sentence on how to get more.
    pub hint: Option<String>,
    /// A log may be shown without its noise.
    pub cleans_logs: bool,
}

impl Options {
    /// The default settings for a budget.
    #[must_use]
    pub fn new(budget: usize, unit: Unit) -> Self {
        Self {
            budget,
            unit,
            layout: Layout::Auto,
            related_share: 500,
            keep: Vec::new(),
            drop: Vec::new(),
            hint: None,
            cleans_logs: true,
        }
    }
}
