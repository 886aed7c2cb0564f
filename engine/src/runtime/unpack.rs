//! Puts the built-in ONNX Runtime where the system's loader can open it.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Write};
use std::path::{Path, PathBuf};

use shakkil_bundle::{RUNTIME_ARCHIVE, RUNTIME_VERSION};
use zip::ZipArchive;

type Archive = ZipArchive<Cursor<&'static [u8]>>;

/// Calls `load` with a whole copy of the library: the one in the user's cache, or else a private, temporary one.
pub fn with_library<T>(load: impl Fn(&Path) -> Result<T, String>) -> Result<T, String> {
    let mut archive = ZipArchive::new(Cursor::new(RUNTIME_ARCHIVE)).map_err(|error| error.to_string())?;
    if archive.is_empty() {
        return Err("this build holds none for its platform; name one with --runtime".into());
    }
    let mut from = |folder: &Path| match unpack(&mut archive, folder) {
        Ok(library) => load(&library),
        Err(error) => Err(format!("{}: {error}", folder.display())),
    };
    let cache = super::folder("SHAKKIL_CACHE_DIR", dirs::cache_dir()).ok_or("there is no cache folder".to_string());
    cache.and_then(|cache| from(&cache.join(format!("onnxruntime-{RUNTIME_VERSION}")))).or_else(|first| {
        tracing::debug!("using a temporary copy of ONNX Runtime: {first}");
        // A loaded library outlives its file, except on Windows, where the copy stays.
        let temporary = tempfile::tempdir().map_err(|error| error.to_string());
        temporary
            .and_then(|folder| from(folder.path()))
            .map_err(|second| format!("{first}; and {second}. Set SHAKKIL_CACHE_DIR to a folder with 40 MB free"))
    })
}

/// Each process writes its own file and renames it into place, so none ever sees half of one.
fn unpack(archive: &mut Archive, folder: &Path) -> io::Result<PathBuf> {
    let mut entry = archive.by_index(0)?;
    let crc = entry.crc32();
    // Builds for two architectures can share a home folder.
    let folder = folder.join(std::env::consts::ARCH);
    let library = folder.join(entry.name());
    let is_whole = || crc_of(&library).is_ok_and(|found| found == crc);
    if !is_whole() {
        fs::create_dir_all(&folder)?;
        let mut copy = tempfile::NamedTempFile::new_in(&folder)?;
        io::copy(&mut BufReader::with_capacity(1 << 18, &mut entry), copy.as_file_mut())?;
        // Windows will not replace a library that another first start has loaded meanwhile.
        copy.persist(&library).map(drop).or_else(|failure| if is_whole() { Ok(()) } else { Err(failure.error) })?;
    }
    Ok(library)
}

fn crc_of(path: &Path) -> io::Result<u32> {
    struct Crc(crc32fast::Hasher);
    impl Write for Crc {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut crc = Crc(crc32fast::Hasher::new());
    io::copy(&mut BufReader::with_capacity(1 << 17, File::open(path)?), &mut crc)?;
    Ok(crc.0.finalize())
}
