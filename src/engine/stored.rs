//! Adds the jobs that are stored in a database to a survey of files.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Request, Survey, Surveyed};
use crate::config::Config;
use crate::database::{Jobs, Tables};
use crate::frameworks::{self, Workspace};
use crate::model::{Job, Library, Task, TaskStatus};
use crate::schedule::Dialect;

impl Request<'_> {
    /// A database takes its settings and its version of Celery from the first path, else from the current folder.
    pub fn database_settings(&self, workspace: &Workspace) -> Result<(Library, Arc<Config>)> {
        let folder = self.folders(workspace).next().unwrap_or(self.cwd);
        let config = self.configs.for_path(folder)?;
        Ok((workspace.library(Dialect::Celery, folder, &config), config))
    }

    pub fn add_database(&self, survey: &mut Survey, tables: &Tables) -> Result<()> {
        let workspace = &survey.workspace;
        let (library, config) = self.database_settings(workspace)?;
        let mut inventory = Jobs::new(tables, library, &config).inventory();
        link(workspace, &mut inventory.jobs, self.folders(workspace), &config);
        survey.files.push(Surveyed { inventory, config });
        Ok(())
    }

    fn folders(&self, workspace: &Workspace) -> impl Iterator<Item = &Path> {
        let files = &workspace.project.files;
        self.paths.iter().filter_map(|path| if files.is_folder(path) { Some(&**path) } else { path.parent() })
    }
}

/// Looks for each task name once in the project of each folder. A task is missing if one project has lost it and
/// no other has it.
fn link<'a>(
    workspace: &Workspace,
    jobs: &mut [Job],
    folders: impl Iterator<Item = &'a Path>,
    config: &Config,
) {
    let mut statuses = FxHashMap::default();
    for folder in folders.unique_by(|folder| workspace.project.root(folder)) {
        let is_open = |task: &&Task| {
            !frameworks::is_foreign_task(&task.name, config)
                && !matches!(statuses.get(&task.name), Some(TaskStatus::Found))
        };
        let tasks =
            jobs.iter().filter_map(|job| job.task.as_ref()).unique_by(|task| &task.name).filter(is_open);
        let mut tasks: Vec<_> =
            tasks.map(|task| Task { status: TaskStatus::Pending, ..task.clone() }).collect();
        frameworks::link_tasks(workspace, tasks.iter_mut().map(|task| (task, folder, config)));
        let settled = tasks.into_iter().filter(|task| !matches!(task.status, TaskStatus::OutOfView));
        statuses.extend(settled.map(|task| (task.name, task.status)));
    }
    for task in jobs.iter_mut().filter_map(|job| job.task.as_mut()) {
        task.status = statuses.get(&task.name).cloned().unwrap_or(TaskStatus::OutOfView);
    }
}
