//! A git revision as an overlay on the working tree, so that nothing is checked out.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;
use path_clean::PathClean;

use super::{Files, Overlay};
use crate::python::MAX_BYTES;

/// Of Python source, and of the files that mark a project or pin its libraries.
const EXTENSIONS: [&str; 6] = ["py", "toml", "cfg", "lock", "txt", "in"];
const NO_GIT: &str = "cannot run git: install it, or put it on the PATH";

// Git's file modes.
const ABSENT: &str = "000000";
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

pub struct Repository {
    pub root: PathBuf,
}

/// The files that differ, as each side has them.
pub struct Sides {
    pub before: Overlay,
    /// A walk leaves out a tracked file that `.gitignore` matches, but not an overlaid one. Both sides must see it.
    pub after: Overlay,
}

/// A tracked file as the revision has it.
struct Entry<'a> {
    path: PathBuf,
    mode: &'a str,
    object: &'a str,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let root = git(folder, &["rev-parse", "--show-toplevel"]).map_err(|error| {
            match error.is::<io::Error>() {
                true => error,
                false => error.context("`diff` compares with a git revision, so run it in a git work tree"),
            }
        })?;
        Ok(Self { root: dunce::canonicalize(root.strip_suffix(b"\n").unwrap_or(&root).to_path_lossy())? })
    }

    /// `named` files count whatever their extension.
    pub fn sides(&self, revision: &str, named: &[PathBuf]) -> Result<Sides> {
        let commit = self.commit(revision)?;
        // Unlike `git diff`, these never write the index.
        let (differing, listed) = rayon::join(
            || git(&self.root, &["diff-index", "-z", "--no-renames", "--ignore-submodules", &commit, "--"]),
            || git(&self.root, &["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"]),
        );
        let (differing, listed) = (differing?, listed?);
        let wanted = |name: &[u8]| {
            let path = self.root.join(name.to_path_lossy());
            let is_read = path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known));
            (is_read || named.contains(&path)).then_some(path)
        };
        // ":MODE NEW_MODE OBJECT NEW_OBJECT STATUS", then the name.
        let entries = differing.split_str("\0").tuples().filter_map(|(header, name): (&[u8], _)| {
            let (mode, _, object) = header.to_str().ok()?.strip_prefix(':')?.split(' ').next_tuple()?;
            Some(Entry { path: wanted(name)?, mode, object })
        });
        let (added, entries): (Vec<_>, Vec<_>) =
            entries.partition(|it| matches!(it.mode, ABSENT | SUBMODULE));

        // "? NAME" for an untracked file, else "TAG MODE OBJECT STAGE\tNAME".
        let untracked = listed.split_str("\0").filter_map(|line| wanted(line.strip_prefix(b"? ")?));
        let tracked_links = listed.split_str("\0").filter_map(|line| {
            wanted(line.strip_prefix(b"H ")?.strip_prefix(LINK.as_bytes())?.split_once_str("\t")?.1)
        });

        let after = added.iter().chain(&entries).map(|it| (it.path.clone(), read(&it.path)));
        let after = after.filter(|(_, contents)| contents.is_some()).collect();
        let mut before: Overlay =
            untracked.chain(added.into_iter().map(|it| it.path)).map(|it| (it, None)).collect();
        let mut links = Vec::new();
        for (entry, contents) in entries.iter().zip(self.blobs(&entries)?) {
            if entry.mode == LINK {
                links.push((
                    entry.path.clone(),
                    entry.path.with_file_name(contents.to_os_str_lossy()).clean(),
                ));
            }
            before.insert(entry.path.clone(), Some(contents));
        }
        // A link that has not changed may lead to a file that has.
        let unchanged = tracked_links.filter(|link| !before.contains_key(link));
        links.extend(unchanged.filter_map(|link| Some((link.clone(), dunce::canonicalize(link).ok()?))));
        for (link, target) in links {
            let contents = before.get(&target).cloned().unwrap_or_else(|| read(&target));
            before.insert(link, contents);
        }
        Ok(Sides { before, after })
    }

    fn commit(&self, revision: &str) -> Result<String> {
        let verify = |name: &str| {
            let id = git(&self.root, &["rev-parse", "--verify", "--quiet", "--end-of-options", name]).ok()?;
            String::from_utf8(id.trim_ascii().to_vec()).ok().filter(|id| !id.starts_with('^'))
        };
        // In two steps, because a search such as `:/text` would take the suffix as part of its text.
        if let Some(commit) = verify(revision).and_then(|id| verify(&format!("{id}^{{commit}}"))) {
            return Ok(commit);
        }
        let advice = if revision.contains("..") {
            "name one commit, such as \"$(git merge-base main HEAD)\" for the start of a branch"
        } else if git(&self.root, &["rev-parse", "--is-shallow-repository"])?.starts_with(b"true") {
            "this clone is shallow, so run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        } else {
            "name a commit, branch or tag, such as HEAD or origin/main, and `git fetch` it if it is on a remote"
        };
        bail!("git knows no commit `{revision}`: {advice}")
    }

    fn blobs(&self, entries: &[Entry]) -> Result<Vec<Arc<[u8]>>> {
        // From a file, so that git never waits for us to write while we wait for it.
        let mut requests = tempfile::tempfile().context("cannot make a temporary file")?;
        requests.write_all(entries.iter().flat_map(|it| [it.object, "\n"]).collect::<String>().as_bytes())?;
        requests.rewind()?;
        let mut command = command(&self.root, &["cat-file", "--batch"]);
        let mut child = command.stdin(requests).stdout(Stdio::piped()).spawn().context(NO_GIT)?;
        let mut replies = BufReader::new(child.stdout.take().expect("it is piped"));
        let blobs = entries.iter().map(|entry| {
            next_blob(&mut replies)
                .with_context(|| format!("git cannot give the earlier {}", entry.path.display()))
        });
        let blobs = blobs.collect();
        drop(replies);
        child.wait()?;
        blobs
    }
}

/// Reads "OBJECT blob SIZE", the contents and a line end. As from the disk, one byte past the limit is kept.
fn next_blob(replies: &mut impl BufRead) -> Result<Arc<[u8]>> {
    let mut header = String::new();
    replies.read_line(&mut header)?;
    let size =
        header.split_whitespace().nth(2).context("the repository lacks it, so try `git fetch --refetch`")?;
    let (size, mut contents) = (size.parse::<u64>()?, Vec::new());
    let kept = replies.take(size.min(MAX_BYTES as u64 + 1)).read_to_end(&mut contents)? as u64;
    let skipped = io::copy(&mut replies.take(size + 1 - kept), &mut io::sink())?;
    ensure!(kept + skipped > size, "its reply was cut short");
    Ok(contents.into())
}

fn read(path: &Path) -> Option<Arc<[u8]>> {
    Files::default().contents(path).map(Arc::from)
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    command
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = command(folder, arguments).output().context(NO_GIT)?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
