//! From paths to the jobs in them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::config::{Config, Configs};
use crate::frameworks::{self, Screen, Workspace};
use crate::model::{Detail, Inventory, Job};
use crate::project::{self, Files, Overlay, Project, Unreadable};
use crate::source::{Place, Source};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The files and folders to report on, absolute. Any other file of their projects may be read for context.
    pub paths: &'a [PathBuf],
    pub cwd: &'a Path,
    pub configs: &'a Configs,
    /// Off only in the tests that show it changes no result.
    pub screens: bool,
}

pub struct Survey {
    pub workspace: Workspace,
    /// Those that passed the screen, sorted by path.
    pub files: Vec<Surveyed>,
    pub files_read: usize,
    pub unreadable: Vec<Unreadable>,
}

pub struct Surveyed {
    pub inventory: Inventory,
    pub config: Arc<Config>,
}

impl Surveyed {
    pub fn path(&self) -> Option<&Path> {
        Some(&self.inventory.source.as_ref()?.path)
    }
}

impl Request<'_> {
    pub fn survey(&self, overlay: Overlay) -> Result<Survey> {
        let files = Files::new(overlay);
        let (folders, named): (Vec<_>, Vec<_>) =
            self.paths.iter().unique().cloned().partition(|path| files.is_folder(path));
        let project = Project::new(files, [self.cwd.to_owned()].into_iter().chain(folders.clone()).collect());
        let mut survey = Survey {
            workspace: Workspace::new(project),
            files: Vec::new(),
            files_read: 0,
            unreadable: Vec::new(),
        };
        let hits = self.find(&mut survey, &folders, named)?;
        self.add(&mut survey, hits)?;
        let settings = self.zone_settings(&survey, &folders);
        self.add(&mut survey, settings)?;
        survey.files.sort_by(|a, b| a.path().cmp(&b.path()));
        survey.unreadable.sort_by(|a, b| a.path.cmp(&b.path));
        let tasks = survey.files.iter_mut().filter_map(|file| {
            let Inventory { source: Some(source), jobs, .. } = &mut file.inventory else { return None };
            let (folder, config) = (source.folder(), &*file.config);
            Some(jobs.iter_mut().filter_map(move |job| Some((job.task.as_mut()?, folder, config))))
        });
        frameworks::link_tasks(&survey.workspace, tasks.flatten());
        Ok(survey)
    }

    /// Whether the run covers `path`, which need not exist any more.
    pub fn covers(&self, path: &Path) -> bool {
        self.paths.iter().any(|given| path.starts_with(given))
    }

    fn find(
        &self,
        survey: &mut Survey,
        folders: &[PathBuf],
        named: Vec<PathBuf>,
    ) -> Result<Vec<Arc<Source>>> {
        let (project, screen) = (&survey.workspace.project, Screen::get());
        let keep = |path: &Path, bytes: &[u8]| Arc::new(Source::new(path.to_owned(), bytes));
        let mut scans = Vec::new();
        for folder in folders
            .iter()
            .filter(|folder| !folders.iter().any(|other| other != *folder && folder.starts_with(other)))
        {
            let config = self.configs.for_path(folder)?;
            // A folder that is named is checked even if it is excluded, as a named file is.
            let obeys = config.force_exclude || !config.excludes(folder);
            let sieve = |path: &Path, bytes: &[u8]| {
                (!self.screens || screen.passes(bytes)).then(|| keep(path, bytes))
            };
            let mut scan = survey.workspace.scan_folder(folder, |path| obeys && config.excludes(path), sieve);
            // A config further down may exclude more. One that is broken is reported when its files are surveyed.
            scan.hits.retain(|hit| {
                !obeys || !self.configs.for_path(&hit.path).is_ok_and(|it| it.excludes(&hit.path))
            });
            scans.push(scan);
        }
        let mut wanted = Vec::new();
        for path in named {
            let config = self.configs.for_path(&path)?;
            if !(config.force_exclude
                && (config.excludes(&path) || project::is_skipped_below(&path, self.cwd)))
            {
                wanted.push(path);
            }
        }
        let walked: FxHashSet<_> =
            scans.iter().flat_map(|scan| &scan.hits).map(|hit| hit.path.as_os_str()).collect();
        wanted.retain(|path| !walked.contains(path.as_os_str()));
        scans.push(project.scan_files(&wanted, |path, bytes| {
            (!self.screens || screen.passes(bytes) || Screen::may_set_zone(bytes)).then(|| keep(path, bytes))
        }));
        let mut hits = Vec::new();
        for scan in scans {
            survey.files_read += scan.files;
            survey.unreadable.extend(scan.unreadable);
            hits.extend(scan.hits);
        }
        Ok(hits)
    }

    fn add(&self, survey: &mut Survey, sources: Vec<Arc<Source>>) -> Result<()> {
        let (workspace, screen) = (&survey.workspace, Screen::get());
        let surveyed = sources.par_iter().filter_map(|source| {
            let module = workspace.project.parse(source)?;
            Some(self.configs.for_path(&source.path).map(|config| {
                let mut inventory = workspace.survey(module, &config);
                // A file that mentions no scheduler is not ours to complain about, however it came to be parsed.
                inventory.problem.take_if(|_| !screen.passes(source.text.as_bytes()));
                Surveyed { inventory, config }
            }))
        });
        survey.files.extend(surveyed.collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    /// The files that name an app's zone. The screen does not look for those: they are reached from the jobs.
    fn zone_settings(&self, survey: &Survey, folders: &[PathBuf]) -> Vec<Arc<Source>> {
        let done: FxHashSet<_> = survey.files.iter().filter_map(Surveyed::path).collect();
        let zones = survey.files.iter().flat_map(|file| &file.inventory.zone_names);
        let sources = zones
            .filter_map(|zone| Some(&zone.written.place.as_ref()?.source))
            .unique_by(|source| &source.path);
        let is_wanted = |path: &Path| {
            !done.contains(path)
                && folders.iter().any(|folder| path.starts_with(folder))
                && self.configs.for_path(path).is_ok_and(|config| !config.excludes(path))
        };
        sources.filter(|source| is_wanted(&source.path)).cloned().collect()
    }
}

impl Survey {
    /// Every job, and every schedule that belongs to none.
    pub fn jobs(&self) -> Vec<&Job> {
        fn key(place: &Place) -> (*const Source, u32) {
            (Arc::as_ptr(&place.source), place.span.start)
        }
        let all = || self.files.iter().flat_map(|file| &file.inventory.jobs);
        // A schedule or entry that is written in one place and used in another is listed where it is used.
        let used = all().flat_map(|job| job.parts().filter(|part| job.place.as_ref() != Some(part)).map(key));
        let used: FxHashSet<_> = used.collect();
        let is_part = |job: &Job| job.name.is_none() && matches!(job.detail, Detail::Bare | Detail::Entry(_));
        all()
            .filter(|job| {
                !(is_part(job) && job.place.as_ref().is_some_and(|place| used.contains(&key(place))))
            })
            .collect()
    }
}
