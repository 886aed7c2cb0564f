//! Takes ONNX Runtime out of Microsoft's wheel for the target, and lists the files of `models/`.

#[path = "src/pip.rs"]
mod pip;

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result, ensure};
use zip::{ZipArchive, ZipWriter};

const VERSION: &str = "1.32.0";

/// For each target: pip's name for the platform, and the SHA-256 of its wheel for Python 3.12.
const WHEELS: [(&str, &str, &str); 5] = [
    (
        "x86_64-unknown-linux-gnu",
        "manylinux_2_28_x86_64",
        "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
    ),
    (
        "aarch64-unknown-linux-gnu",
        "manylinux_2_28_aarch64",
        "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
    ),
    ("aarch64-apple-darwin", "macosx_14_0_arm64", "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e"),
    ("x86_64-pc-windows", "win_amd64", "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40"),
    ("aarch64-pc-windows", "win_arm64", "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8"),
];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let archive = out.join(format!("onnxruntime-{VERSION}.zip"));
    if !archive.exists() {
        pack_runtime(&out, &archive)?;
    }
    println!("cargo::rustc-env=RUNTIME_ARCHIVE={}", archive.display());
    println!("cargo::rustc-env=RUNTIME_VERSION={VERSION}");
    fs::write(out.join("models.rs"), list_models()?)?;
    Ok(())
}

/// Copies the library and its licences out of the wheel, still compressed.
fn pack_runtime(out: &Path, archive: &Path) -> Result<()> {
    let target = env::var("TARGET")?;
    let unfinished = archive.with_extension("part");
    let mut packed = ZipWriter::new(File::create(&unfinished)?);
    if let Some((_, platform, hash)) = WHEELS.iter().find(|(prefix, ..)| target.starts_with(prefix)) {
        let path = download(out, platform, hash)?;
        let mut wheel = ZipArchive::new(File::open(&path)?)?;
        let library = match *platform {
            _ if platform.starts_with("win") => "capi/onnxruntime.dll".into(),
            _ if platform.starts_with("macosx") => format!("capi/libonnxruntime.{VERSION}.dylib"),
            _ => format!("capi/libonnxruntime.so.{VERSION}"),
        };
        for name in [&library, "LICENSE", "ThirdPartyNotices.txt"] {
            let entry =
                wheel.by_name(&format!("onnxruntime/{name}")).with_context(|| format!("{name} in the wheel"))?;
            packed.raw_copy_file_rename(entry, name.trim_start_matches("capi/"))?;
        }
        drop(wheel);
        fs::remove_file(path)?;
    } else {
        println!("cargo::warning=ONNX Runtime has no wheel for {target}: run shakkil with --runtime FILE");
    }
    packed.finish()?;
    Ok(fs::rename(unfinished, archive)?)
}

fn download(out: &Path, platform: &str, hash: &str) -> Result<PathBuf> {
    let requirements = out.join("requirements.txt");
    fs::write(&requirements, format!("onnxruntime=={VERSION} --hash=sha256:{hash}\n"))?;
    let output = pip::find()
        .context("building Shakkil needs Python's pip on the PATH, to download ONNX Runtime")?
        .args(["download", "--quiet", "--no-deps", "--only-binary=:all:", "--require-hashes"])
        .args(["--python-version", "3.12", "--implementation", "cp", "--abi", "cp312", "--platform", platform])
        .args([Path::new("--dest"), out, Path::new("--requirement"), &requirements])
        .output()?;
    ensure!(output.status.success(), "pip could not get ONNX Runtime:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(out.join(format!("onnxruntime-{VERSION}-cp312-cp312-{platform}.whl")))
}

/// A Rust array of the model files: all of `models/` but cards, recipes and hidden files.
fn list_models() -> Result<String> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../models");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut list = String::from("&[");
    for path in paths.iter().filter(|path| path.is_file()) {
        let name = path.file_name().and_then(|name| name.to_str()).context("a model file's name")?;
        if !name.starts_with('.') && ![".md", ".json", ".toml"].iter().any(|end| name.ends_with(end)) {
            writeln!(list, "({name:?}, &Aligned(*include_bytes!({path:?})).0),")?;
        }
    }
    Ok(list + "]")
}
