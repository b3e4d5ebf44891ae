//! What is wrong with a django-celery-beat row, apart from its schedule's fields.

#[derive(Clone, Debug)]
pub struct RowFault {
    pub column: &'static str,
    pub effect: RowEffect,
    pub cause: String,
}

impl RowFault {
    pub fn new(column: &'static str, effect: RowEffect, cause: impl Into<String>) -> Self {
        Self { column, effect, cause: cause.into() }
    }

    pub fn describe(&self) -> String {
        format!("{}: {}", self.effect.describe(), self.cause)
    }
}

/// What `DatabaseScheduler` does with a faulty row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowEffect {
    Crash,
    Dropped,
    Disabled,
    /// Beat fails to send it, or sends what no worker can run.
    Unsent,
    /// `args` is iterated, though it is no list.
    Split,
}

impl RowEffect {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Crash => "this row crashes beat, so no job runs",
            Self::Dropped => "django-celery-beat drops this task without a log line",
            Self::Disabled => "django-celery-beat logs an error and disables this task",
            Self::Unsent => "this task fails each time it is due",
            Self::Split => "the task gets each character or key as an argument",
        }
    }

    pub fn stops_the_task(self) -> bool {
        self != Self::Split
    }
}
