//! Notes, taken during a walk, of the files that may hold an app or a task. They spare a second walk.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use memchr::memmem::{self, Finder};

use crate::frameworks::Workspace;
use crate::project::Scan;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lead {
    MentionsTasks,
    CreatesApp,
    ConfiguresApp,
}

pub(super) type Leads = Arc<[(PathBuf, Lead)]>;

impl Workspace {
    /// As [`crate::project::Project::scan_folder`].
    pub fn scan_folder<T: Send>(
        &self,
        folder: &Path,
        excludes: impl Fn(&Path) -> bool + Sync,
        sieve: impl Fn(&Path, &[u8]) -> Option<T> + Sync,
    ) -> Scan<T> {
        // A file that is excluded from the report may still define a task.
        let is_partial = AtomicBool::new(false);
        let excludes =
            |path: &Path| excludes(path).then(|| is_partial.store(true, Ordering::Relaxed)).is_some();
        let (scan, leads) = self.walk(folder, excludes, sieve);
        if !is_partial.into_inner() {
            self.celery.leads.get(folder, || leads);
        }
        scan
    }

    /// Those below `folder`, sorted.
    pub(super) fn leads(&self, folder: &Path) -> Leads {
        let known = &self.celery.leads;
        known.get(folder, || {
            match self.project.folders_above(folder).skip(1).find_map(|above| known.peek(above)) {
                Some(wider) => {
                    let from = &wider[wider.partition_point(|(path, _)| path.as_path() < folder)..];
                    from[..from.partition_point(|(path, _)| path.starts_with(folder))].into()
                }
                None => self.walk(folder, |_| false, |_, _| None::<()>).1,
            }
        })
    }

    fn walk<T: Send>(
        &self,
        folder: &Path,
        excludes: impl Fn(&Path) -> bool + Sync,
        sieve: impl Fn(&Path, &[u8]) -> Option<T> + Sync,
    ) -> (Scan<T>, Leads) {
        let (sender, noted) = mpsc::channel();
        let (task, celery) = (Finder::new("ask"), Finder::new("elery"));
        let scan = self.project.scan_folder(folder, excludes, |path, bytes| {
            let note = |lead| _ = sender.send((path.to_owned(), lead));
            let holds = |text: &str| memmem::find(bytes, text.as_bytes()).is_some();
            if task.find_iter(bytes).any(|at| matches!(bytes[..at].last(), Some(b't' | b'T'))) {
                note(Lead::MentionsTasks);
            }
            match celery.find(bytes) {
                Some(_) if holds("config_from_object(") => note(Lead::ConfiguresApp),
                Some(_) if holds("Celery(") => note(Lead::CreatesApp),
                _ => {}
            }
            sieve(path, bytes)
        });
        let mut leads: Vec<_> = noted.try_iter().collect();
        leads.sort_unstable();
        (scan, leads.into())
    }
}
