//! Choosing a device, leaving one that fails, and `shakkil gpu`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use shakkil_engine::runtime::{RUNTIME_VERSION, pip};
use zip::write::SimpleFileOptions;

use crate::{BARE, Home, MARKED, Outcome, common};

/// Puts a wheel for CUDA in the folder `wheels`, with `library` in the place of its ONNX Runtime.
fn cuda_wheel(home: &Home, library: &[u8]) {
    let path = home.folder("wheels").join(format!("onnxruntime_gpu-{RUNTIME_VERSION}-py3-none-any.whl"));
    let mut wheel = zip::ZipWriter::new(File::create(path).unwrap());
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    wheel.start_file(format!("onnxruntime/capi/{DLL_PREFIX}onnxruntime{DLL_SUFFIX}"), stored).unwrap();
    wheel.write_all(library).unwrap();
    wheel.finish().unwrap();
}

#[test]
fn a_device_that_is_missing_says_how_to_get_it() {
    let home = Home::new();
    for device in ["cuda", "webgpu"] {
        home.run(&["diacritize", "--device", device]).is_refused_with(&[&format!("shakkil gpu install {device}")]);
    }
    let doctor = home.run(&["doctor"]);
    assert!(doctor.status == Some(0) && doctor.out.contains("cpu, because no GPU provider is installed"), "{doctor:?}");
}

#[test]
fn a_provider_that_fails_is_left_for_the_cpu_with_one_message() {
    let home = Home::new();
    // The first cannot be loaded; the second loads, and has no CUDA to start.
    for library in [b"no library".to_vec(), fs::read(home.library()).unwrap()] {
        cuda_wheel(&home, &library);
        let install = home.run(&["gpu", "install", "--from", "wheels"]);
        install.is_refused_with(&["does not work here", "gpu remove cuda"]);
        assert!(install.out.starts_with("Installed the cuda provider"));

        let marked = Outcome::of(&mut home.shakkil(&["diacritize"]), &BARE.repeat(300));
        assert_eq!((marked.status, marked.out), (Some(0), MARKED.repeat(300)));
        for errors in [marked.errors, home.run(&["translate"]).errors] {
            assert!(errors.lines().count() == 1 && errors.contains("going on with the CPU"), "{errors}");
        }
        home.run(&["diacritize", "--device", "cuda"]).is_refused_with(&["the cuda device cannot be used"]);
        home.run(&["diacritize", "--device", "cpu"]).is_marked_quietly();
    }
    assert_eq!(home.run(&["gpu", "remove"]).status, Some(0));
    home.run(&["diacritize"]).is_marked_quietly();
}

#[test]
fn an_install_that_fails_leaves_nothing_behind() {
    let home = Home::new();
    let wheels = home.folder("wheels");
    home.run(&["gpu", "install", "--from", "wheels"]).is_refused_with(&["pip download"]);
    fs::write(wheels.join(format!("onnxruntime_gpu-{RUNTIME_VERSION}-py3-none-any.whl")), "half a download").unwrap();
    home.run(&["gpu", "install", "--from", "wheels"]).is_refused_with(&["cannot unpack"]);
    Outcome::of(home.shakkil(&["gpu", "install"]).env("PATH", wheels), "").is_refused_with(&["no pip", "--from"]);
    assert_eq!(fs::read_dir(home.path("data")).unwrap().count(), 0);
}

/// The Vulkan driver that runs on the CPU and comes with Chromium.
fn software_vulkan() -> Option<PathBuf> {
    let folders = ["/usr/lib/chromium", "/usr/lib/chromium-browser", "/opt/google/chrome"];
    folders.iter().map(|folder| Path::new(folder).join("vk_swiftshader_icd.json")).find(|path| path.exists())
}

#[test]
fn webgpu_installs_and_agrees_with_the_cpu_and_a_software_adapter_is_not_chosen() {
    let Some(driver) = software_vulkan().filter(|_| pip::find().is_some()) else {
        return common::skip("it needs pip and Chromium's software Vulkan driver");
    };
    let home = Home::new();
    let run = |args: &[&str]| {
        let mut command = home.shakkil(args);
        Outcome::of(command.env("VK_ICD_FILENAMES", &driver).env("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1"), BARE)
    };
    let install = run(&["gpu", "install", "webgpu"]);
    if install.errors.contains("pip could not download") {
        return common::skip("pip could not download the WebGPU provider");
    }
    assert!(install.status == Some(0) && install.out.contains("It works"), "{install:?}");
    assert_eq!(run(&["translate", "--device", "webgpu"]).out, run(&["translate", "--device", "cpu"]).out);
    if install.out.contains("no real GPU") {
        let speed = home.path(&format!("data/webgpu-{RUNTIME_VERSION}/speed-in-cpu-threads"));
        fs::write(speed, "1000").unwrap();
        assert!(run(&["doctor"]).out.contains("for files:   cpu, because WebGPU finds no GPU"));
    }
}
