//! django-celery-beat's tables: from a URL to [`Tables`], and from those to jobs.

#[cfg(feature = "database")]
mod address;
#[cfg(feature = "database")]
mod connection;
mod jobs;
mod payload;
#[cfg(feature = "database")]
mod select;
mod tables;

#[cfg(feature = "database")]
pub use self::connection::read;
pub use self::jobs::Jobs;
pub use self::tables::{Row, Tables};

#[cfg(not(feature = "database"))]
pub fn read(_url: &str) -> anyhow::Result<Tables> {
    anyhow::bail!("this cronlint was built without database drivers: build it with the feature `database`")
}
