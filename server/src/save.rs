//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Tells one content of a file from another, within one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    pub fn of(bytes: &[u8]) -> Self {
        Self::read(bytes).expect("memory can be read")
    }

    pub fn read(mut from: impl Read) -> io::Result<Self> {
        let (mut hasher, mut buffer) = (DefaultHasher::new(), vec![0; 1 << 16]);
        while let count @ 1.. = from.read(&mut buffer)? {
            hasher.write(&buffer[..count]);
        }
        Ok(Self(hasher.finish()))
    }
}

/// What a write may take the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Over {
    Anything,
    /// The file must not exist.
    Nothing,
    /// The file must still hold this.
    Only(Stamp),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} was changed by another program meanwhile, so it was not overwritten", .0.display())]
    Changed(PathBuf),
    #[error("{} could not be written, and is as it was: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

/// Puts `bytes` at `path` in one step. A symbolic link is followed, and the file keeps its permissions and owner.
pub fn replace(path: &Path, bytes: &[u8], over: Over) -> Result<(), Error> {
    commit(path, bytes, over)
}

/// The next content of a file, written bit by bit. It has no name until it is whole, so a kill leaves nothing behind.
pub struct Draft {
    path: PathBuf,
    file: File,
    over: Over,
}

impl Draft {
    /// It will replace only what is at `path` now.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let begin = || {
            let (target, old) = target(path)?;
            let (over, file) = match old {
                Some(old) if !old.is_file() => (Over::Anything, tempfile::tempfile()),
                Some(_) => (Over::Only(Stamp::read(File::open(path)?)?), tempfile::tempfile_in(folder(&target))),
                None => (Over::Nothing, tempfile::tempfile_in(folder(&target))),
            };
            Ok(Self { path: path.into(), file: file?, over })
        };
        begin().map_err(|error| Error::Io(path.into(), error))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|error| Error::Io(self.path.clone(), error))
    }

    /// A file that would come out the same is not touched.
    pub fn commit(self) -> Result<(), Error> {
        let Self { path, mut file, over } = self;
        let stamp = file.rewind().and_then(|()| Stamp::read(&file)).and_then(|stamp| file.rewind().map(|()| stamp));
        match stamp.map_err(|error| Error::Io(path.clone(), error))? {
            stamp if over == Over::Only(stamp) => Ok(()),
            _ => commit(&path, file, over),
        }
    }
}

fn commit(path: &Path, content: impl Read, over: Over) -> Result<(), Error> {
    match swap(path, content, over) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Error::Changed(path.into())),
        Err(error) => Err(Error::Io(path.into(), error)),
    }
}

/// False if the file is not what `over` allows.
fn swap(path: &Path, mut content: impl Read, over: Over) -> io::Result<bool> {
    let (target, old) = target(path)?;
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe.
        return io::copy(&mut content, &mut File::options().write(true).open(path)?).map(|_| true);
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if old.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut new = builder.prefix(".shakkil-").tempfile_in(folder(&target))?;
    io::copy(&mut content, new.as_file_mut())?;
    if let Some(old) = &old {
        #[cfg(unix)]
        inherit(path, new.as_file(), old);
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    let kept = match over {
        Over::Only(stamp) if old.is_none() || Stamp::read(File::open(&target)?)? != stamp => return Ok(false),
        Over::Nothing => new.persist_noclobber(&target),
        _ => new.persist(&target),
    };
    match kept {
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        kept => kept.map(|_| true).map_err(|failed| failed.error),
    }
}

#[cfg(unix)]
fn inherit(path: &Path, new: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root can give a file away, and only a member can give it to a group.
    fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid()))).ok();
    // Access lists and tags, where the file system has them.
    for name in xattr::list_deref(path).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get_deref(path, &name) {
            xattr::FileExt::set_xattr(new, name, &value).ok();
        }
    }
    if old.nlink() > 1 {
        tracing::warn!("{} has other hard links, which keep the old text", path.display());
    }
}

/// Where `path` leads, and the file that is there if any. One that may not be written is an error.
fn target(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Ok(old) if old.is_dir() => return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder")),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Renaming over a file asks nothing of the file itself.
        Ok(old) if old.is_file() => File::options().write(true).open(path).map(|_| Some(old))?,
        found => Some(found?),
    };
    let mut target = path.to_owned();
    while let Ok(link) = fs::read_link(&target) {
        target = folder(&target).join(link);
    }
    Ok((target, old))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
