//! Writing files so that they are whole or absent after a crash, and on disk before we say so.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::{Root, lock};

/// Prefix of files that are still being written. Readers pass over them. The maker's process id
/// follows it, so that [`sweep`] can tell which were abandoned.
pub const UNFINISHED: &str = ".custody-tmp";

/// Where to write `path`, with its folders made. No link may lie on the way: in a cloned
/// archive, one could aim our write at any file of the user's.
pub fn prepare(root: &Root, path: impl AsRef<str>) -> io::Result<PathBuf> {
    let mut at = root.path().to_owned();
    let mut names = path.as_ref().split('/').peekable();
    while let Some(name) = names.next() {
        let is_folder = names.peek().is_some();
        let next = at.join(name);
        match next.symlink_metadata() {
            Ok(found) if found.is_dir() == is_folder && (is_folder || found.is_file()) => {}
            Ok(_) => {
                let wanted = if is_folder { "folder" } else { "file" };
                return Err(io::Error::other(format!("{name} is not a plain {wanted}")));
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            Err(_) if is_folder => {
                fs::create_dir_all(&next)?;
                sync_folder(&at)?;
            }
            Err(_) => {}
        }
        at = next;
    }
    Ok(at)
}

/// Writes a new file. Fails with `AlreadyExists` rather than overwrite.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.persist_noclobber(path)?;
    sync_parent(path)
}

/// Writes a new file, and says whether it did: one that exists is left alone.
pub fn create_if_absent(root: &Root, path: impl AsRef<str>, bytes: &[u8]) -> io::Result<bool> {
    if root.join(&path).symlink_metadata().is_ok() {
        return Ok(false);
    }
    let path = prepare(root, path)?;
    path.parent().into_iter().for_each(sweep);
    match create(&path, bytes) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

/// Replaces a file in one step, keeping its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_like(path, bytes, path)
}

/// Writes a file in one step, with the permissions of `model` if that exists.
pub fn write_like(path: &Path, bytes: &[u8], model: &Path) -> io::Result<()> {
    put(staged(path, bytes)?, path, model)
}

/// As [`replace`], leaving what a crash interrupts beside `elsewhere` instead.
pub fn replace_via(elsewhere: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    put(staged(elsewhere, bytes)?, path, path)
}

fn put(file: NamedTempFile, path: &Path, model: &Path) -> io::Result<()> {
    if let Some(old) = model.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path)?;
    sync_parent(path)
}

/// An empty file beside `path`, with ordinary permissions, which vanishes unless persisted.
pub fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let prefix = format!("{UNFINISHED}-{}-", std::process::id());
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))
}

/// A temporary folder that other users cannot look into, for copies of what an archive holds.
pub fn private_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir()
}

/// Removes the unfinished files that dead processes left in a folder.
pub fn sweep(folder: &Path) {
    const SURELY_ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(rest) = name.to_str().and_then(|name| name.strip_prefix(UNFINISHED)) else {
            continue;
        };
        let maker = rest.split('-').nth(1).and_then(|pid| pid.parse().ok());
        if maker.is_some_and(lock::is_dead) || is_older(&entry.path(), SURELY_ABANDONED) {
            _ = fs::remove_file(entry.path());
        }
    }
}

pub(super) fn is_older(path: &Path, age: Duration) -> bool {
    let changed = path.symlink_metadata().and_then(|found| found.modified());
    changed.is_ok_and(|at| at.elapsed().is_ok_and(|elapsed| elapsed > age))
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = beside(path)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Makes the creation, renaming or removal of `path` durable.
pub fn sync_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), sync_folder)
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and journals its entries by itself.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
